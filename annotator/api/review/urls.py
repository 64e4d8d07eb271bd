from django.urls import include, path

from annotator.api.review import bulk_fixes, history, queues, verdicts

of_a_project = [
    path("", queues.WorkView.as_view()),
    path("next/", queues.NextItemView.as_view()),
    path("unskip/", queues.UnskipAllView.as_view()),
    path("history/", history.HistoryView.as_view()),
]

urlpatterns = [
    path("projects/<slug:slug>/review/", include(of_a_project)),
    path("review-items/<int:pk>/", verdicts.JudgedItemView.as_view()),
    path("review-items/<int:pk>/verdict/", verdicts.VerdictView.as_view()),
    path("review-items/<int:pk>/skip/", verdicts.SkipView.as_view()),
    path("verdicts/<uuid:key>/", verdicts.UndoVerdictView.as_view()),
    path("verdicts/<uuid:key>/mentions/", bulk_fixes.OtherMentionsView.as_view()),
    path("verdicts/<uuid:key>/bulk-fix/", bulk_fixes.BulkFixView.as_view()),
    path("bulk-fixes/<uuid:key>/", bulk_fixes.UndoBulkFixView.as_view()),
]
