from django.urls import path

from annotator.api.work import jobs, predictions, reports, scans, trained_models

urlpatterns = [
    path("jobs/", jobs.JobsView.as_view(), name="jobs"),
    path("jobs/<int:pk>/", jobs.JobView.as_view(), name="job"),
    path("jobs/<int:pk>/cancel/", jobs.CancelView.as_view(), name="cancel-job"),
    path("jobs/<int:pk>/retry/", jobs.RetryView.as_view(), name="retry-job"),
    path("scans/", scans.ScansView.as_view(), name="scans"),
    path("scans/<int:pk>/", scans.ScanView.as_view(), name="scan"),
    path("models/", trained_models.ModelsView.as_view(), name="models"),
    path("models/in-use/", trained_models.InUseView.as_view(), name="model-in-use"),
    path("models/roll-back/", trained_models.RollBackView.as_view(), name="roll-back"),
    path("models/<int:pk>/", trained_models.ModelView.as_view(), name="model"),
    path("models/<int:pk>/promote/", trained_models.PromoteView.as_view(), name="promote"),
    path("models/<int:pk>/download/", trained_models.DownloadView.as_view(), name="download-model"),
    path("pre-label/", trained_models.PreLabelView.as_view(), name="pre-label"),
    path("predict/", predictions.PredictView.as_view(), name="predict"),
    path("report/", reports.ReportView.as_view(), name="report"),
    path("report.csv", reports.ReportFileView.as_view(), {"kind": "csv"}, name="report-csv"),
    path("report.html", reports.ReportFileView.as_view(), {"kind": "html"}, name="report-html"),
    path("compare/utterances/", reports.FlipsView.as_view(), name="flips"),
    path("compare/", reports.CompareView.as_view(), name="compare"),
    path("hold-out/", reports.HoldOutView.as_view(), name="hold-out"),
]
