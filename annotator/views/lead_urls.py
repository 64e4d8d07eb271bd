"""The pages behind the Progress, Browse and Settings tabs, below a project's address."""

from django.urls import path

from annotator.views import browse, members, phrase_fix, progress, projects, utterance

urlpatterns = [
    path("progress/", progress.overview, name="progress"),
    path("progress/audit/", progress.start_audit, name="start-audit"),
    path("progress/audit/discard/", progress.discard_audit, name="discard-audit"),
    path("progress/test-check/", progress.start_test_check, name="start-test-check"),
    path("progress/changes/", progress.changes, name="changes"),
    path("progress/reviewers/", progress.people, name="reviewers"),
    path("progress/annotators/", progress.original_annotators, name="original-annotators"),
    path("browse/", browse.utterances, name="browse"),
    path("browse/fix/", phrase_fix.apply, name="fix-phrase"),
    path("browse/fix/<int:pk>/undo/", phrase_fix.undo, name="undo-phrase-fix"),
    path("browse/phrases/", browse.inconsistent, name="phrases"),
    path("browse/flags/", browse.flagged, name="flags"),
    path("browse/flags/<int:pk>/resolve/", browse.resolve_flag, name="resolve-flag"),
    path("browse/<int:pk>/", utterance.detail, name="utterance"),
    path("browse/<int:pk>/edit/", utterance.edit, name="edit-utterance"),
    path("browse/<int:pk>/revert/", utterance.revert, name="revert-utterance"),
    path("settings/", projects.settings, name="settings"),
    path("settings/members/", members.index, name="members"),
    path("settings/members/remove/", members.remove, name="remove-member"),
]
