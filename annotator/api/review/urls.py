from django.urls import path

from annotator.api.review import queues, verdicts

urlpatterns = [
    path("projects/<slug:slug>/review/next/", queues.NextItemView.as_view(), name="review-next"),
    path("review-items/<int:pk>/verdict/", verdicts.VerdictView.as_view(), name="verdict"),
]
