from django.urls import URLPattern, URLResolver, include, path

from annotator.api import files, housekeeping

app_name = "api"
urlpatterns: list[URLPattern | URLResolver] = [
    path("", include("annotator.api.review.urls")),
    path("projects/<slug:slug>/import/", files.ImportView.as_view(), name="import"),
    path(
        "projects/<slug:slug>/imports/<int:pk>/", files.ImportJobView.as_view(), name="import-job"
    ),
    path("projects/<slug:slug>/export/", files.ExportView.as_view(), name="export"),
    path("", include("annotator.api.lead.urls")),
    path("projects/<slug:slug>/", include("annotator.api.insights")),
    path("projects/<slug:slug>/", include("annotator.api.work.urls")),
    path("projects/<slug:slug>/erase-call/", housekeeping.EraseView.as_view(), name="erase-call"),
    path("projects/<slug:slug>/prune/", housekeeping.PruneView.as_view(), name="prune"),
    path("projects/<slug:slug>/delete/", housekeeping.DeleteView.as_view(), name="delete-project"),
]
