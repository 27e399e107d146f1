from django.urls import include, path

from invoices.views import documents, email, imports, notes, onboarding, portal, splitting

in_business = [
    path("portal/", portal.portal, name="portal"),
    path("questions/<int:pk>/answer/", portal.answer, name="answer"),
    path("notes/<label>/<int:pk>/", notes.write, name="write-note"),
    path("questions/<int:pk>/withdraw/", notes.withdraw_question, name="withdraw-question"),
    path("", documents.documents, name="documents"),
    path("documents/upload/", documents.upload, name="upload"),
    path("documents/<int:pk>/original/", documents.original, name="original"),
    path("documents/<int:pk>/pages/<int:number>/", documents.picture, name="picture"),
    path("documents/<int:pk>/split/", splitting.split, name="split"),
    path("documents/<int:pk>/merge/", splitting.merge, name="merge"),
    path("address/", email.new_address, name="new-address"),
    path("imports/", imports.imports, name="imports"),
    path("imports/<int:pk>/", imports.detail, name="import"),
    path("imports/<int:pk>/confirm/", imports.confirm, name="confirm-import"),
    path("imports/<int:pk>/discard/", imports.discard, name="discard-import"),
    path("imports/<slug:kind>/upload/", imports.upload, name="upload-import"),
    path("imports/<slug:kind>/template/", imports.template, name="import-template"),
    path("setup/", onboarding.setup, name="setup"),
    path("setup/chart/", onboarding.use_starting_chart, name="starting-chart"),
]

urlpatterns = [
    path("email/", email.email, name="email"),
    path("email/stray/<int:pk>/", email.stray, name="stray-email"),
    path("email/inbound/", email.webhook, name="email-webhook"),
    path("businesses/new/", onboarding.new_business, name="onboard"),
    path("b/<slug:business>/", include(in_business)),
]
