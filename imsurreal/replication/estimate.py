"""A rough figure for a job's CPU time, for `--dry-run` and to start the longest jobs first."""

from imsurreal.replication.job import Job
from imsurreal.stages import stage_class
from imsurreal.training.recipes import find_recipe
from imsurreal.training.schedule import planned_steps

# Words trained on in a second, on one core of the machine in docs/performance.md.
# The speeds of stages that it does not list are rough guesses.
_OURS = {"tsp": 10_000, "tsp2": 19_000, "tsp-full": 8_000, "lin": 4_000, "lin-full": 2_000}
_OURS |= {"swap": 18_000, "gen": 11_000, "inf": 12_000}
_PAPERS = {"tsp": 3_000, "lin": 900, "swap": 1_200, "gen": 2_500, "inf": 2_300}
_SMALL_STAGES = 200  # seconds, for contraction, case, spacing, reading and scoring
_STOPS_AT = 0.6  # of its most steps, where a run stops for lack of progress


def estimate_seconds(job: Job) -> float:
    recipe, files = find_recipe(job.recipe), [source.either for source in job.train]
    usual = [task for task in recipe.tasks if task in _OURS and task != recipe.on_trial]
    usual = [task for task in usual if stage_class(task).track in (None, job.track)]
    sizes = [min(file.sentences, job.first_train or file.sentences) for file in files]
    length = sum(file.words for file in files) / sum(file.sentences for file in files)
    total = 0.0 if job.tasks else _SMALL_STAGES
    for task in job.tasks or usual:
        settings = recipe.settings(task, job.changes, deep=job.track == "deep")
        steps = planned_steps(sizes[0], sum(sizes[1:]), settings) * (1 if settings.decay else _STOPS_AT)
        total += steps * length / (_OURS if job.recipe == "default" else _PAPERS)[task]
    return total
