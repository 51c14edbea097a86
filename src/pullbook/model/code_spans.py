"""Code spans, the only markup that GitHub shows in a title."""

import re

CODE_SPAN = re.compile(r"(?<!`)(`+)(?P<code>[^`](?:.*?[^`])??)\1(?!`)")
LONGEST_TITLE = 1024  # a longer one is not searched for them
