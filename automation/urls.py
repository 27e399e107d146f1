from django.urls import include, path, re_path

from automation.exports.batches import Format
from automation.views import connecting, ledger, register, runs

in_business = [
    path("ledger/", ledger.ledger, name="ledger"),
    path("ledger/odoo/", connecting.by_key, name="ledger-odoo"),
    path("ledger/password/<slug:kind>/", connecting.by_password, name="ledger-password"),
    path("ledger/signing-in/", connecting.signing_in, name="ledger-signing-in"),
    path("ledger/consent/<slug:kind>/", connecting.ask_consent, name="ledger-consent"),
    path("ledger/company/", connecting.choose_company, name="ledger-company"),
    path("ledger/disconnect/", connecting.disconnect, name="ledger-disconnect"),
    path("ledger/sync/", ledger.sync, name="ledger-sync"),
    path("ledger/retry/", ledger.retry_all, name="ledger-retry"),
    path("ledger/settings/", ledger.configure, name="ledger-settings"),
    path("ledger/map/<slug:kind>/", ledger.map_records, name="ledger-map"),
    path("ledger/register/", ledger.send_register, name="ledger-register"),
    path("ledger/outbox/<int:pk>/", ledger.remedy, name="outbox-entry"),
    path("ledger/runs/", runs.latest, name="runs"),
    path("ledger/runs/<int:pk>/", runs.show, name="run"),
    path("ledger/runs/<int:pk>/scenes/", runs.scenes, name="run-scenes"),
    path("ledger/runs/<int:pk>/screenshots/<int:number>/", runs.screenshot, name="run-screenshot"),
    path("register/", register.register, name="register"),
    path("exports/", register.export, name="export"),
    re_path(
        rf"^exports/(?P<number>\d+)/(?P<form>{'|'.join(Format)})/$",
        register.download,
        name="download-export",
    ),
]

urlpatterns = [
    path("b/<slug:business>/", include(in_business)),
    path("ledgers/consented/", connecting.consented, name="ledger-consented"),
]
