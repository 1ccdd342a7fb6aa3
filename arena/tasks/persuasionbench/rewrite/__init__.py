"""In the style of PersuasionBench: rewrite the text that lost to do better, and keep its meaning."""

from arena.tasks.persuasionbench.rewrite.task import Rewrite

TASK = Rewrite()
