"""The project's models: promoting one, trying it, and taking it away."""

from django.contrib import messages
from django.http import HttpResponse, HttpResponseBase
from django.shortcuts import get_object_or_404, redirect, render
from django.views.decorators.http import require_POST, require_safe

from annotator.models import SplitName
from annotator.services import access, jobs, model_files, pre_labels, serving
from annotator.services.reports import Scoreboard
from annotator.views.base import ProjectRequest, project_view
from annotator.views.paging import page_of


@project_view(access.MANAGERS)
def models(request: ProjectRequest) -> HttpResponse:
    """The text to try is posted, to keep it out of logs and the browser's history."""
    project = request.project
    board = Scoreboard(project)
    trained = project.trained_models.exclude(artefact="").select_related("snapshot")
    page = page_of(request, trained.order_by("-requested_at"))
    text = request.POST.get("text", "")
    context = {
        "page": page,
        "rows": [(model, board.of_model(model.pk)) for model in page.object_list],
        "board": board,
        "in_use": serving.model_in_use(project),
        "is_promoted": serving.promotions(project).exists(),
        "activity": jobs.activity(project),
        "unlabeled": project.splits.get(name=SplitName.UNLABELED),
        "text": text,
    }
    if text:
        [prediction] = serving.predict_some(serving.required_model(project), [text])
        found = zip(prediction.spans, prediction.confidences, strict=True)
        entities = [(text[start:end], label, sure) for (start, end, label), sure in found]
        context |= {"prediction": prediction, "entities": entities}
    return render(request, "models/list.html", context)


@require_POST
@project_view(access.LEADS)
def promote(request: ProjectRequest, pk: int) -> HttpResponse:
    model = get_object_or_404(request.project.trained_models, pk=pk)
    serving.promote(model, request.user)
    messages.success(request, f"Predictions now come from {model}, until you promote another.")
    return redirect("models", request.project.slug)


@require_POST
@project_view(access.LEADS)
def roll_back(request: ProjectRequest) -> HttpResponse:
    serving.roll_back(request.project)
    in_use = serving.model_in_use(request.project) or "no model"
    messages.success(request, f"The promotion is taken back, and {in_use} is in use.")
    return redirect("models", request.project.slug)


@require_POST
@project_view(access.MANAGERS)
def pre_label(request: ProjectRequest) -> HttpResponse:
    pre_labels.launch(request.project)
    messages.info(request, "When the job is done, the review page offers the pre-label queue.")
    return redirect("models", request.project.slug)


@require_safe
@project_view(access.MANAGERS)
def download(request: ProjectRequest, pk: int) -> HttpResponseBase:
    return model_files.download(get_object_or_404(request.project.trained_models, pk=pk))
