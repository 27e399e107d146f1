from django.urls import include, path

from investigations.views import accounts, exceptions, lines, rules, statements

in_business = [
    path("", lines.lines, name="payments"),
    path("post/", lines.post_matched, name="post-payments"),
    path("accounts/", accounts.accounts, name="statement-accounts"),
    path("accounts/<int:pk>/", accounts.choose, name="choose-statement-account"),
    path("unpaid/", lines.unpaid, name="unpaid"),
    path("settings/", lines.save_settings, name="payment-settings"),
    path("exceptions/", exceptions.queue, name="exceptions"),
    path("exceptions/again/", exceptions.again, name="investigate-again"),
    path("lines/<int:pk>/", exceptions.line, name="bank-line"),
    path("lines/<int:pk>/verdict/", exceptions.judge, name="judge-line"),
    path("lines/<int:pk>/reopen/", exceptions.reopen, name="reopen-line"),
    path("rules/", rules.rules, name="payment-rules"),
    path("rules/<int:pk>/accept/", rules.accept, name="accept-payment-rule"),
    path("rules/<int:pk>/retire/", rules.retire, name="retire-payment-rule"),
    path("statements/", statements.statements, name="supplier-statements"),
    path("statements/<int:pk>/", statements.statement, name="supplier-statement"),
    path("statements/<int:pk>/supplier/", statements.assign, name="assign-statement"),
]

urlpatterns = [
    path("exceptions/", exceptions.queue, name="exceptions"),
    path("b/<slug:business>/payments/", include(in_business)),
]
