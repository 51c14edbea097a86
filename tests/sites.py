"""Reading a built site, and a project that shows most of what one can hold."""

from functools import cache
from pathlib import Path
from urllib.parse import unquote, urlsplit

from dumps import REPO, at, comment, commit, event, inline, issue, pull, review, user
from selectolax.lexbor import LexborHTMLParser

HOSTILE = """<script>alert(1)</script><img onerror=alert(1)>"'{{ 7*7 }}</script>"""
NEXT = {"number": 2, "title": "2.0", "state": "open", "due_on": at(28), "open_issues": 9, "closed_issues": 4}
LAST = {"number": 1, "title": "1.0", "state": "closed"}


def html(file):
    return LexborHTMLParser(Path(file).read_text("utf-8"))


def text(file, selector="main"):
    return " ".join(" ".join(node.text() for node in html(file).css(selector)).split())


def broken_links(site):
    @cache
    def ids(file):
        found = [node.attributes["id"] for node in html(file).css("[id]")]
        assert len(found) == len(set(found)), f"{file} repeats an id"
        return set(found)

    broken = []
    for page in Path(site).resolve().rglob("*.html"):
        for node in html(page).css("[href], [src], [action], [data-rows], [data-copy]"):
            for name in node.attributes.keys() & {"href", "src", "action", "data-rows", "data-copy"}:
                url = urlsplit(node.attributes[name])
                target = (page.parent / unquote(url.path)).resolve() if url.path else page
                fragment = "diff" if url.fragment.startswith("diff-") else url.fragment  # a script draws it
                if not url.scheme and (not target.is_file() or (fragment and fragment not in ids(target))):
                    broken.append((page.name, url.geturl()))
    return broken


def showcase():
    verdict = review("ben", at(3), "CHANGES_REQUESTED", "Please keep it constant time.", id=31)
    question = inline("ben", at(3), "```suggestion\nsize_t size;\n```", id=41, pull_request_review_id=31)
    rich = "# Why\n| a | b |\n|---|--:|\n| 1 | 2 |\n\n- [x] done\n\n> [!NOTE]\n> See #2.[^1]\n\n[^1]: A note."
    busy = pull(
        1,
        commit("1a2b3c4d", "Rework cuMemAlloc_v2\n\nSigned-off-by: Ana <ana@example.invalid>"),
        comment("helper[bot]", at(2), "Coverage of zeppelin rose.", id=21),
        verdict,
        comment("cy", at(12), "Café naïve, 这是中文注释 and secp256k1_ecmult_gen in src/field.h", id=22),
        comments=[question, inline("ana", at(4), "The deciding reply.", id=42, in_reply_to_id=41)],
        title="Speed up the `gear` train",
        body=rich + "\n\n```python\nimport gears  # all of them\n```",
        labels=["P0", "bug"],
        milestone=NEXT,
    )
    merged = {"merged_at": at(5), "merge_commit_sha": "feed1234".ljust(40, "0"), "merged_by": user("ben")}
    return [
        busy,
        pull(
            2,
            review("cy", at(2)),
            title="fix: Stop the rattle",
            labels=["backport 1.x"],
            milestone=NEXT,
            **merged,
        ),
        pull(
            3,
            title=HOSTILE,
            body=f"quokka {HOSTILE}",
            labels=[HOSTILE],
            author="ben",
            base=HOSTILE,
            milestone=LAST,
        ),
        issue(
            4,
            event("demilestoned", "ana", at(6), milestone={"title": "1.0"}),
            title="The train of gears",
            milestone=NEXT,
        ),
        pull(1, repo="acme/.github", labels=["bug"], milestone=NEXT, draft=True, author="cy"),
        *(
            pull(n, author=("ana", "ben", "cy")[n % 3], labels=["docs"] * (n % 2), merged_at=at(9))
            for n in range(10, 130)
        ),
    ]


def long_pull():
    """Pull request 1, several screens long, with each kind of fold. Comment 100 + N is cy's, of day N."""
    filler = "\n\n".join(["A paragraph."] * 6)
    wide_table = "|".join(["", *["a_heading_of_some_length"] * 14, "\n", *["-"] * 14, ""])
    folded = (
        f"<details><summary>Log</summary>\n\nAn axolotl.[^1][^1]\n\n{wide_table}\n\n</details>\n\n[^1]: Note."
    )
    outdated = {"position": None, "original_position": 1, "path": "src/old.c"}
    link_back = f"See [the thread](https://github.com/{REPO}/pull/1#discussion_r41)."
    return pull(
        1,
        commit("1a2b3c4d", "Rework the gears\n\nA narwhal explains why."),
        review("ben", at(2), "CHANGES_REQUESTED", "Not yet.", id=31),
        comment("ana", at(3), f"{folded}\n\n```\n{'wide ' * 80}\n```", id=21),
        *(comment("cy", at(day), filler, id=100 + day) for day in range(4, 14)),
        comment("ana", at(14), link_back, id=22),
        *(comment("cy", at(day), filler, id=100 + day) for day in range(15, 25)),
        review("ben", at(25), id=32),
        event("merged", "ben", at(26), id=51),
        comments=[
            inline("ben", at(2), f"A wombat.\n\n{filler}", id=41, **outdated),
            inline("dee", at(3), "Agreed.", id=42, in_reply_to_id=41, **outdated),
            inline("ben", at(5), "```suggestion\nsize_t size;\n```", id=43),
        ],
        merged_at=at(26),
    )
