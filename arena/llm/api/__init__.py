"""Models behind the OpenAI and Anthropic APIs."""
