"""Compares `released_in` and each release's contents with the changelogs that projects publish.

python benchmarks/changelogs.py OWNER/REPO=CLONE[=DUMPS] ... [--misses]

Without dumps, each commit whose subject names a pull request gives a bare record. No settings are used. All
that the answers are held against comes from git and the changelogs, and none of it from pullbook:

- A changelog's section belongs to the tag that has its version, and at which that changelog first has it.
- "Cited" counts the merged pull requests in a section which that tag was the first of its changelog to
  contain. Another tag of that version on the same commit counts as that tag.
- A change is another package's if it changes a folder with another changelog, changes nothing in the folder
  of this one, and is not cited in this one. A changelog at the top has all that is in no other's folder.
"""

import argparse
import json
import re
import subprocess
import tempfile
from collections import defaultdict
from functools import cache, partial
from pathlib import Path
from posixpath import dirname

from pullbook.analyse.shipping.contents import contents_of_release
from pullbook.config.settings import Settings
from pullbook.console import Reporter
from pullbook.project.project import Request

CHANGELOG = re.compile(r"(?i)(?:^|/)(?:changelog|changes|history)\.(?:md|rst)$")
VERSION = r"[0-9]+(?:\.[0-9]+)+[\w.-]*"
HEADING = re.compile(rf"(?m)^(?:#+ +\[?(?:Version |[\w-]+[ -])?v?({VERSION}).*|({VERSION}) .*\n[=-]{{4,}})$")
CITATION = re.compile(r"(?:(?<![\w/])#|/pull/|:(?:issue|pr):`)([0-9]+)")
NAMED = re.compile(r"^Merge pull request #([0-9]+)|\((?:#|GH-)([0-9]+)\)$")


class Clone:
    def __init__(self, path):
        self.path = path
        self.git = cache(self._git)

    def _git(self, *arguments):
        done = subprocess.run(["git", "-C", self.path, *arguments], capture_output=True, check=False)
        return done.stdout.decode(errors="replace")

    def changelogs(self, revision):
        """The hash of each, by its folder."""
        entries = (line.split(None, 3) for line in self.git("ls-tree", "-r", revision).splitlines())
        return {dirname(path): blob for _, _, blob, path in entries if CHANGELOG.search(path)}

    def sections(self, blob):
        """The numbers that each version cites."""
        text = self.git("cat-file", "blob", blob)
        headings = list(HEADING.finditer(text))
        ends = [*(each.start() for each in headings[1:]), len(text)]
        return {
            each[1] or each[2]: set(map(int, CITATION.findall(text[each.end() : end])))
            for each, end in zip(headings, ends, strict=False)
        }

    def paths(self, sha):
        return self.git("diff", "--name-only", "--no-renames", f"{sha}^", sha).splitlines()


def write_bare_records(repo, clone, file):
    records = {}
    branch = clone.git("symbolic-ref", "--short", "HEAD").strip()
    for line in clone.git("log", "--branches", "--tags", "--format=%H %cI %s").splitlines():
        sha, at, subject = line.split(" ", 2)
        if named := NAMED.search(subject):
            number = int(named[1] or named[2])
            records[number] = {
                "number": number,
                "html_url": f"https://github.com/{repo}/pull/{number}",
                "title": subject,
                "state": "closed",
                "user": {"login": "someone"},
                **dict.fromkeys(("created_at", "updated_at", "closed_at", "merged_at"), at),
                "merge_commit_sha": sha,
                "base": {"ref": branch},
                "head": {"ref": f"change-{number}"},
            }
    file.write_text(json.dumps(list(records.values())))


def folders_of_tags(clone):
    """For each tag that a changelog accounts for, that changelog's folder and the tag's version."""
    sections = cache(clone.sections)
    found = {}
    for tag in clone.git("tag", "--sort=creatordate").split():
        version = re.search(rf"{VERSION}$", tag)
        if not version:
            continue
        logs = clone.changelogs(f"{tag}^{{tree}}")
        having = [folder for folder, blob in logs.items() if version[0] in list(sections(blob))[:1]]
        if len(having) > 1:  # the package's name decides, in the folder's or in the changelog's first line
            name = re.split("[/@]", re.sub(r"[-/@]?v?$", "", tag[: version.start()]))[-1]
            having = [
                folder
                for folder in having
                if folder.rpartition("/")[2] == name
                or clone.git("cat-file", "blob", logs[folder]).partition("\n")[0].endswith(f"/{name}")
            ]
        elif not having and tag[: version.start()] in ("", "v"):
            having = [""]  # its section may have been written afterwards
        if len(having) == 1:
            found[tag] = having[0], version[0], logs
    return found, sections


def measure(repo, clone, project, show_misses):
    shipped = project.findings.shipped[repo]
    tags, sections = folders_of_tags(clone)
    newest = clone.changelogs("HEAD")
    released = {
        pull.number: project.findings.facts_of(pull).released_in or []
        for pull in shipped.repo.pulls
        if pull.state == "merged"
    }
    commit_of = {pull.number: pull.merge_commit for pull in shipped.repo.pulls}

    cited_in = {}
    for tag, (folder, version, logs) in tags.items():
        blobs = filter(None, (logs.get(folder), newest.get(folder)))
        cited_in[tag] = next((sections(each)[version] for each in blobs if version in sections(each)), set())
    cited_in_folder = defaultdict(set)
    for tag, numbers in cited_in.items():
        cited_in_folder[tags[tag][0]] |= numbers

    new_in, earlier = {}, defaultdict(list)
    for tag, (folder, _, _) in tags.items():
        new_in[tag] = set(clone.git("rev-list", f"refs/tags/{tag}", "--not", *earlier[folder]).split())
        earlier[folder].append(f"refs/tags/{tag}")

    cited = [
        (tag, number)
        for tag, numbers in cited_in.items()
        for number in sorted(numbers)
        if number in released and commit_of[number] in new_in[tag]
    ]

    def identity(tag):
        return (*tags[tag][:2], clone.git("rev-parse", f"{tag}^{{commit}}")) if tag in tags else tag

    missed = [(tag, number) for tag, number in cited if identity(tag) not in map(identity, released[number])]

    def is_anothers(tag, number):
        folder, _, logs = tags[tag]
        if number in cited_in_folder[folder] or not commit_of.get(number):
            return False
        around = {each[0] for each in tags.values()} & {*logs, folder}
        owners = {
            max((each for each in around if not each or path.startswith(f"{each}/")), key=len, default=None)
            for path in clone.paths(commit_of[number])
        }
        return folder not in owners and bool(owners - {None, ""})

    named, lines = [], []
    if len({each[0] for each in tags.values()}) > 1:
        named = [(tag, number) for number, found in released.items() for tag in found if tag in tags]
        for release in shipped.releases.oldest_first:
            if release.tag in tags:
                lines += [
                    (release.tag, number)
                    for number in contents_of_release(shipped, release.tag).commits_of
                    if number in shipped.pulls
                ]
    wrong_tags, wrong_lines = ([each for each in pairs if is_anothers(*each)] for pairs in (named, lines))
    figures = (len(cited) - len(missed), cited), (len(wrong_tags), named), (len(wrong_lines), lines)
    shares = [
        f"{part} of {len(whole)} ({part / len(whole):.1%})" if whole else "none" for part, whole in figures
    ]
    print(f"| {repo} | {' | '.join(shares)} |", flush=True)
    if show_misses:
        for tag, number in missed:
            print(f"  {tag} cites #{number}, which is in {released[number]}")
        for tag, number in sorted({*wrong_tags, *wrong_lines}):
            print(f"  {tag} has #{number}, which is another package's")


def main():
    parser = argparse.ArgumentParser(description=__doc__, formatter_class=argparse.RawTextHelpFormatter)
    parser.add_argument("repositories", nargs="+", metavar="OWNER/REPO=CLONE[=DUMPS]")
    parser.add_argument("--misses", action="store_true", help="list each disagreement")
    arguments = parser.parse_args()
    print("| Repository | Cited, and in `released_in` | Tags of another package | Lines of another package |")
    print("|---|---|---|---|")
    for given in arguments.repositories:
        repo, path, *dumps = given.split("=")
        clone = Clone(path)
        with tempfile.TemporaryDirectory() as scratch:
            if not dumps:
                write_bare_records(repo, clone, Path(scratch, "pulls.json"))
            request = Request(dumps or [scratch], Settings(git=[f"{repo}={path}"]), only=(repo,))
            request.run(Reporter(), partial(measure, repo, clone, show_misses=arguments.misses))


if __name__ == "__main__":
    main()
