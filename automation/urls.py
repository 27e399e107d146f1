from django.urls import include, path, re_path

from automation.exports.batches import Format
from automation.views import register

in_business = [
    path("register/", register.register, name="register"),
    path("exports/", register.export, name="export"),
    re_path(
        rf"^exports/(?P<number>\d+)/(?P<form>{'|'.join(Format)})/$",
        register.download,
        name="download-export",
    ),
]

urlpatterns = [path("b/<slug:business>/", include(in_business))]
