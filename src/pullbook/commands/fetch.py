"""`pullbook fetch`: saves repositories or single items from GitHub, as dumps."""

import gc

import click

from pullbook.analyse.relations.linked import find_linked
from pullbook.analyse.summary import Summary
from pullbook.config.settings import Settings, load_settings
from pullbook.console import Reporter
from pullbook.fetch.command import FetchOptions, fetch_arguments
from pullbook.merge.gaps import LIMITED
from pullbook.model.item_names import ItemName, Survey
from pullbook.project.project import Project, Request
from pullbook.project.workers import default_jobs


@click.command(short_help="Save pull requests and issues from GitHub.")
@fetch_arguments
def fetch(options: FetchOptions) -> None:
    """Save whole repositories or single items from GitHub, as dumps for `pullbook build`.

    Later runs fetch only what changed, and a stopped run resumes. The token comes from GH_TOKEN,
    GITHUB_TOKEN or `gh auth token`.
    """
    from pullbook.fetch.run import fetch_all

    gc.enable()  # it can run for hours, and keeps little
    settings = load_settings(options.config) if options.from_paths or options.linked else Settings()
    settings.git = []  # a clone cannot add to what there is to fetch

    def survey_dumps(paths: list[str], console: Reporter) -> Survey:
        return Request(paths, settings, config=options.config, jobs=default_jobs()).run(console, _survey)

    fetch_all(options, survey_dumps, settings.exclude)


def _survey(project: Project) -> Survey:
    """What the dumps hold only in part, or merely refer to."""
    # Only rendering a text tells a reference from the same characters in code.
    summaries = [each.summary for each in project.render_texts()]
    catalogue, collection = project.catalogue, project.collection
    return Survey(
        held=[_name(item) for item in summaries],
        partial=[_name(item) for item in summaries if _can_be_filled(item)],
        linked=[
            ItemName(item.repo, item.number, repo.host)
            for repo in catalogue.repos.values()
            for item in find_linked(
                repo, catalogue, collection.rules.exclude, collection.unselected, collection.gone.keys()
            ).items
        ],
    )


def _name(item: Summary) -> ItemName:
    return ItemName(item.repo, item.number, item.host)


def _can_be_filled(item: Summary) -> bool:
    return any(not gap.reason.startswith(LIMITED) for gap in item.gaps)
