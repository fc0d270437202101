"""AgentSpeak as text and as terms: its syntax, its parser, programs and project files."""
