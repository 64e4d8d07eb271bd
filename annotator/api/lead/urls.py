from django.urls import include, path

from annotator.api.lead import progress, projects, utterances

of_a_project = [
    path("", projects.SettingsView.as_view(), name="project"),
    path("members/", projects.MembersView.as_view(), name="members"),
    path("members/<str:name>/", projects.MemberView.as_view(), name="member"),
    path("utterances/", utterances.UtterancesView.as_view(), name="utterances"),
    path("utterances/<int:pk>/", utterances.UtteranceView.as_view(), name="utterance"),
    path("utterances/<int:pk>/history/", utterances.HistoryView.as_view(), name="history"),
    path("utterances/<int:pk>/edit/", utterances.EditView.as_view(), name="edit"),
    path("utterances/<int:pk>/revert/", utterances.RevertView.as_view(), name="revert"),
    path("inconsistent-phrases/", utterances.PhrasesView.as_view(), name="phrases"),
    path("flags/", utterances.FlagsView.as_view(), name="flags"),
    path("flags/<int:pk>/resolve/", utterances.ResolveFlagView.as_view(), name="resolve-flag"),
    path("progress/hit-rate/", progress.HitRateView.as_view(), name="hit-rate"),
    path("progress/audit/", progress.AuditView.as_view(), name="audit"),
    path("progress/test-check/", progress.SplitCheckView.as_view(), name="test-check"),
    path("progress/agreement/", progress.AgreementView.as_view(), name="agreement"),
    path("progress/reviewers/", progress.ReviewersView.as_view(), name="reviewers"),
    path("progress/annotators/", progress.SourcesView.as_view(), name="original-annotators"),
    path("progress/changes/", progress.ChangesView.as_view(), name="changes"),
]

urlpatterns = [
    path("projects/", projects.ProjectsView.as_view(), name="projects"),
    path("projects/<slug:slug>/", include(of_a_project)),
]
