"""The real agents, each in a scratch home with a clean environment, talking only to the stand-in model."""

import json
import os
import shlex
import subprocess
import sys
from pathlib import Path

ROOT = Path(__file__).parents[2]
TOOLS = Path(os.environ.get("CLAIMCHECK_TEST_TOOLS", ROOT / ".tools")).absolute() / "node_modules" / ".bin"
KEPT = ("HOME", "XDG_CONFIG_HOME", "XDG_RUNTIME_DIR", "CLAIMCHECK_STATE_DIR")


class Agent:
    def __init__(self, home, project, model):
        assert (TOOLS / self.program).exists(), f"no {self.program} in {TOOLS}: install tests/e2e/package.json there"
        self.home, self.project, self.model = home, project, model
        (home / "tmp").mkdir()
        path = os.pathsep.join([str(TOOLS), str(Path(sys.executable).parent), os.environ["PATH"]])
        self.environment = {name: os.environ[name] for name in KEPT}
        self.environment |= {"PATH": path, "TMPDIR": str(home / "tmp"), "LANG": "C.UTF-8"}
        self.write(".profile", f"export PATH={shlex.quote(path)}\n")  # Codex runs commands in a login shell
        self.set_up()

    def execute(self, *command, status=0):
        done = subprocess.run(
            command,
            cwd=self.project,
            env=self.environment,
            stdin=subprocess.DEVNULL,
            capture_output=True,
            text=True,
            timeout=180,
        )
        assert done.returncode == status, done.stdout + done.stderr
        return done.stdout + done.stderr

    def install(self):
        return self.execute("claimcheck", "install", "--host", self.name)

    def ask(self, prompt, steps, *, resume=False):
        """Run one turn, and give what the agent printed. Every step of the script must be reached."""
        self.model.script.steps[:] = steps
        self.model.requests.clear()
        output = self.execute(*self.command(prompt, resume))
        assert self.model.script.steps == [], output
        return output

    def write(self, path, text):
        (self.home / path).parent.mkdir(exist_ok=True)
        (self.home / path).write_text(text)


class ClaudeCode(Agent):
    name, program = "claude-code", "claude"
    full_context = 990_000

    def set_up(self):
        self.environment |= {
            "CLAUDE_CODE_TMPDIR": self.environment["TMPDIR"],
            "ANTHROPIC_BASE_URL": self.model.url,
            "ANTHROPIC_API_KEY": "dummy",
            "CLAUDE_CODE_DISABLE_NONESSENTIAL_TRAFFIC": "1",
            "DISABLE_TELEMETRY": "1",
            "DISABLE_AUTOUPDATER": "1",
        }

    def command(self, prompt, resume):
        options = ["--allowedTools", "Bash", "Agent", "--output-format", "stream-json", "--verbose"]
        return ["claude", "-p", prompt, *options, *(["--continue"] if resume else [])]

    def install_plugin(self):
        self.execute("claude", "plugin", "marketplace", "add", str(ROOT / "plugin"))
        self.execute("claude", "plugin", "install", "claimcheck@claimcheck")

    def shell(self, command):
        return {"tool": "Bash", "input": {"command": command}}

    def delegate(self, assignment, prompt, steps):
        task = {"description": "Check", "prompt": assignment, "subagent_type": "general-purpose"}
        call = {"tool": "Agent", "input": task | {"run_in_background": False}}
        return [call, *(step | {"unless": prompt} for step in steps), {"say": "It has reported.", "if": prompt}]


class Codex(Agent):
    name = program = "codex"
    full_context = 60_000

    def set_up(self):
        self.environment["STANDIN_KEY"] = "dummy"
        lines = [
            'model = "gpt-6.2-sol"',
            'model_provider = "standin"',
            'approval_policy = "never"',
            'sandbox_mode = "danger-full-access"',
            "check_for_update_on_startup = false",
            "model_auto_compact_token_limit = 50000",
            "analytics.enabled = false",
            "[model_providers.standin]",
            'name = "standin"',
            f'base_url = "{self.model.url}/v1"',
            'env_key = "STANDIN_KEY"',
            'wire_api = "responses"',
        ]
        self.write(".codex/config.toml", "\n".join(lines) + "\n")

    def command(self, prompt, resume):
        start = ["codex", "exec", "--json", "--dangerously-bypass-hook-trust"]
        return [*start, *(["resume", "--last"] if resume else []), prompt]

    def install_plugin(self):
        self.execute("codex", "plugin", "marketplace", "add", str(ROOT / "plugin"))
        self.execute("codex", "plugin", "add", "claimcheck@claimcheck")

    def shell(self, command):
        return {"tool": "exec", "input": f"text(await tools.exec_command({json.dumps({'cmd': command})}));"}

    def delegate(self, assignment, prompt, steps):
        parent = {"namespace": "collaboration", "unless": "x-openai-subagent"}
        return [
            parent | {"tool": "spawn_agent", "input": {"task_name": "check", "message": assignment}},
            parent | {"tool": "wait_agent", "input": {"timeout_ms": 90_000}},
            *(step | {"if": "x-openai-subagent"} for step in steps),
            parent | {"say": "It has reported."},
        ]


class Gemini(Agent):
    name = program = "gemini"

    def set_up(self):
        self.environment |= {
            "GEMINI_API_KEY": "dummy",
            "GOOGLE_GEMINI_BASE_URL": self.model.url,
            "GEMINI_CLI_TRUST_WORKSPACE": "true",
        }
        settings = {
            "security": {"auth": {"selectedType": "gemini-api-key"}},
            "privacy": {"usageStatisticsEnabled": False},
            "general": {"enableAutoUpdate": False},
        }
        self.write(".gemini/settings.json", f"// a comment that install must keep\n{json.dumps(settings)}")

    def command(self, prompt, resume):
        options = ["--resume", "latest"] if resume else []
        return ["gemini", "-m", "gemini-2.5-pro", "--yolo", "-o", "stream-json", *options, "-p", prompt]

    def shell(self, command):
        return {"tool": "run_shell_command", "input": {"command": command}}
