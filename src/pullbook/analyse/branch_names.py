"""Which branches are named like the line of a release."""

import re

_RELEASE_BRANCH = re.compile(
    r"""
      (?! .* (?:backport|cherry|bump|prep|merge) )   # the work for one pull request
      (?: [\w.-]* (?:releases?|rel|stable|maint(?:enance)?|support|lts|branch|series|version) [-_/]? )?
      v? [0-9]+ (?: [._-] (?:[0-9]+|x) )*
      (?: [-_/] (?:stable|maint(?:enance)?|release|lts|branch|fixes|staging) )?
    | stable | release | maint(?:enance)? | lts | (?:releases?|stable) / [a-z]+
    """,
    re.VERBOSE | re.IGNORECASE,
)


def is_release_branch(name: str) -> bool:
    """Such as `release-0.12`, `12.9.x`, `7-1-stable` or `stable/zed`."""
    return bool(_RELEASE_BRANCH.fullmatch(name))
