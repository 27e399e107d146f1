from django.urls import include, path

from invoices.views import documents

in_business = [
    path("", documents.documents, name="documents"),
    path("documents/upload/", documents.upload, name="upload"),
    path("documents/<int:pk>/original/", documents.original, name="original"),
    path("documents/<int:pk>/pages/<int:number>/", documents.picture, name="picture"),
]

urlpatterns = [path("b/<slug:business>/", include(in_business))]
