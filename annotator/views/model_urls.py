from django.urls import path

from annotator.views import comparing, dashboard, jobs, trained_models

urlpatterns = [
    path("", dashboard.dashboard, name="project"),
    path("scan/", dashboard.scan, name="scan"),
    path("retrain/", dashboard.retrain, name="retrain"),
    path("hold-out/", dashboard.hold_out_test, name="hold-out"),
    path("report.csv", dashboard.report, {"kind": "csv"}, name="report-csv"),
    path("report.html", dashboard.report, {"kind": "html"}, name="report-html"),
    path("jobs/<int:pk>/cancel/", jobs.cancel, name="cancel-job"),
    path("jobs/<int:pk>/retry/", jobs.retry, name="retry-job"),
    path("models/", trained_models.models, name="models"),
    path("models/compare/", comparing.compare, name="compare"),
    path("models/roll-back/", trained_models.roll_back, name="roll-back"),
    path("models/pre-label/", trained_models.pre_label, name="pre-label"),
    path("models/<int:pk>/promote/", trained_models.promote, name="promote"),
    path("models/<int:pk>/download/", trained_models.download, name="download-model"),
]
