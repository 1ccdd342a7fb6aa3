description: Walk real dialogues turn by turn, and forecast the real person's next reply.
task: replay
