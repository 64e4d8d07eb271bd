from django.urls import URLPattern, URLResolver, include, path

from annotator.api import files

app_name = "api"
urlpatterns: list[URLPattern | URLResolver] = [
    path("", include("annotator.api.review.urls")),
    path("projects/<slug:slug>/import/", files.ImportView.as_view(), name="import"),
    path("projects/<slug:slug>/export/", files.ExportView.as_view(), name="export"),
    path("", include("annotator.api.lead.urls")),
    path("projects/<slug:slug>/", include("annotator.api.insights")),
    path("projects/<slug:slug>/", include("annotator.api.work.urls")),
    # end of api urls
]
