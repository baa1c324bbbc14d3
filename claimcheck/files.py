"""What a path is, judged by its name alone."""

import posixpath
import re
from functools import lru_cache

# A family's source files by ending, then its manifests and configs by name.
_FAMILIES = {
    "python": (
        "py pyi pyx ipynb",
        r"pyproject\.toml|setup\.cfg|\w+\.ini|requirements.*\.txt|(uv|poetry)\.lock|\.?ruff\..*",
    ),
    "javascript": (
        "js jsx mjs cjs ts tsx mts cts vue svelte astro css scss less",
        r"package(-lock)?\.json|[tj]sconfig.*|pnpm-.*\.yaml|yarn\.lock|bun\.lockb?|\.eslintrc.*|(biome|deno)\.jsonc?",
    ),
    "go": ("go", r"go\.(mod|sum|work)|\.golangci\..*"),
    "rust": ("rs", r"cargo\.(toml|lock)|\.?clippy\.toml"),
    "jvm": (
        "java kt kts scala sc groovy gradle clj cljc cljs edn sbt",
        r"pom\.xml|gradle\.properties|libs\.versions\.toml",
    ),
    "dotnet": ("cs fs vb csproj fsproj sln razor cshtml", r"directory\..*\.props"),
    "ruby": ("rb erb rake gemspec", r"gemfile(\.lock)?|\.rubocop\.yml"),
    "php": ("php", r"composer\.(json|lock)|phpunit\.xml.*|phpstan\.neon.*"),
    "elixir": ("ex exs eex heex erl hrl", r"mix\.lock|rebar\.config"),
    "swift": ("swift m mm", r"package\.resolved"),
    "c": ("c h cc cpp cxx hpp hh cu cmake", r"cmakelists\.txt|meson\.build"),
    "dart": ("dart", r"pubspec\..*"),
    "r": ("r rmd", r"renv\.lock|\.lintr"),
    "julia": ("jl", r"(julia)?project\.toml"),
    "haskell": ("hs lhs cabal", r"stack\.yaml|cabal\.project"),
    "lua": ("lua luau rockspec", r"\.luacheckrc"),
    "zig": ("zig zon", ""),
    "ocaml": ("ml mli opam", r"dune(-project)?"),
    "perl": ("pl pm", r"cpanfile"),
    "terraform": ("tf tfvars hcl", ""),
    "sql": ("sql", ""),
    "solidity": ("sol", r"foundry\.toml"),
    "nix": ("nix", r"flake\.lock"),
    "nim": ("nim nimble", ""),
    "elm": ("elm", r"elm\.json"),
    "gleam": ("gleam", r"gleam\.toml"),
    "crystal": ("cr", r"shard\.yml"),
    "fortran": ("f90 f95 f03", r"fpm\.toml"),
    "godot": ("gd tscn", r"project\.godot"),
    "shell": ("sh bash zsh fish bats ps1 psm1", ""),
    "docs": (
        "md mdx markdown rst adoc txt tex mmd pdf docx png jpg jpeg gif svg ico webp",
        r"(licen[cs]e|notice|readme|changelog|authors|codeowners)(-\w+)?|[a-z][a-z_-]+\.[1-8]",
    ),
}
_BY_ENDING = {ending: family for family, (endings, _) in _FAMILIES.items() for ending in endings.split()}
_BY_NAME = re.compile("|".join(f"(?P<{family}>{names})" for family, (_, names) in _FAMILIES.items() if names))
_DATA_ENDINGS = frozenset(
    {"json", "jsonc", "jsonl", "yaml", "yml", "toml", "ini", "cfg", "conf", "xml", "html", "csv", "tsv", "lock"}
    | {"env", "proto", "graphql", "prisma", "properties", "mod", "sum", "xlsx", "pptx"}
    | {"log", "snap", "po", "dockerfile", "plist", "ics", "parquet", "bib", "tmpl"}
    | {"twig", "bicep", "jinja", "j2", "hbs", "pro", "service", "feature", "xcconfig"}
)
_BARE_NAMES = re.compile(
    r"(?:(?:Make|Docker|Just|Gem|Rake|Proc|Pod|Jenkins|Vagrant|Caddy|Pip|Brew|Fast)file|LICENSE"
    r"|\.(?:env|git|docker|eslint|prettier|editorconfig|tool-versions)[\w.-]*|\.\w+(?:rc|ignore|-version))"
)
_LIBRARIES = re.compile(r"(?i)(?:node|next|vue|nuxt|react|three|d3|chart|express|nest|alpine|ember|p5)\.js|\.net")
_TEST = re.compile(
    r"(?:^|/)(?:[Tt]ests?|specs?|__tests__|e2e)/|[a-z.]Tests/|(?:^|/)(?:test_[^/]*|tests?\.(?:py|rs|js))$"
    r"|[._-](?:tests?|spec|cy|SUITE)\.\w+$|[a-z](?:Tests?|Spec|IT)\.\w+$|\.bats$"
)
_TEST_MARK = re.compile(r"est|pec|e2e/|cy\.|SUITE|IT\.|\.bats")  # far quicker to find, and in each match of `_TEST`
_BYSTANDER = re.compile(
    r"(?:^|/)(?:\.(?:git|github|gitlab|circleci|changeset|vscode|idea|claude|codex|gemini|cursor|husky|context|venv)"
    r"|node_modules|__pycache__|\.\w+[_-]cache|\.turbo|\.next|coverage|htmlcov|dist|te?mp|scratch\w*)(?:/|$)"
    r"|^(?:build|target|out|bin|obj)$|^(?:target|out)/"
    r"|(?:^|/)\.(?:git\w+|editorconfig|dockerignore|DS_Store|coverage|env\.(?:example|sample)|gitlab-ci\.yml)$"
    r"|\.(?:log|bak|orig|tmp|out|pyc|prof|tsbuildinfo|patch|diff|test|pid|lcov|profraw|snap\.new|swp)$"
    r"|(?:^|/)(?:test-results|playwright-report|memory-bank|_bmad[\w-]*|openspec|mutants\.out|DerivedData)(?:/|$)"
    r"|^(?:(?:todo|progress|prd|feature[_-]list|sprint-status|backlog)\.(?:jsonl?|ya?ml)|lcov\.info|coverage\.\w+ml)$"
    # A hidden folder holds the state of some tool or agent, but for the few that builds and tests load.
    r"|^(?:[^/~$][^/]*/){0,20}\.(?!(?:cargo|config|storybook|mvn|vitepress|vuepress|bundle|yarn|mise|sqlx|well-known)/)\w[^/]*/"
)
_MANUAL_PAGE = re.compile(r"(?:^|/)man\d?/[\w-]+\.[1-8]$")
_FIXTURE = re.compile(r"(?:^|/)(?:testdata|fixtures?|__snapshots__|golden)/")
_WORKTREE = re.compile(r"(?:\.worktrees|(?:^|/)\.(?!git/)[\w-]{1,30}/worktrees)/[^/]+")
_HOME = re.compile(r"(?:/[a-z]:)?/(?:Users|home)/[^/]+|/root\b")
_DRIVE = re.compile(r"/?([A-Za-z]):/")
_SHORT = 512  # characters: no answer is cached for longer paths


def resolve(path: str, folder: str, root: str) -> str:
    """`path` as seen from `folder`: relative to `root` when inside it, else absolute. The root itself is "."."""
    is_short = len(path) + len(folder) + len(root) < _SHORT
    return _resolve_short(path, folder, root) if is_short else _resolve(path, folder, root)


def _resolve(path: str, folder: str, root: str) -> str:
    path, root = _posix(path), _posix(root).rstrip("/")
    if root[2:3] == ":" and path[:3].lower() == f"{root[:2]}/":  # Git Bash writes D:\shop as /d/shop
        path = f"{root[:3]}{path[2:]}"
    if path.startswith(("~/", "$HOME/")) and (home := _HOME.match(root)):
        path = f"{home[0]}/{path.partition('/')[2]}"
    if not path.startswith(("/", "~", "$")):
        folder = _posix(folder)
        path = posixpath.join(folder if folder.startswith(("/", "~", "$")) else posixpath.join(root, folder), path)
    path = posixpath.normpath(path)
    if root and path == root:
        return "."
    return path.removeprefix(root + "/") if root else path


_resolve_short = lru_cache(maxsize=2048)(_resolve)


def _posix(path: str) -> str:
    path = path.replace("\\", "/")
    drive = _DRIVE.match(path)
    return f"/{drive[1].lower()}:/{path[drive.end() :]}" if drive else path


def outside(path: str) -> bool:
    """Whether a resolved path lies outside the project."""
    return path.startswith(("/", "~", "$", "../"))


def within(path: str, folder: str) -> bool:
    return not outside(path) if folder == "." else path == folder or path.startswith(folder + "/")


def usual_worktree(path: str) -> str:
    """The worktree that holds a path, if it lies in a folder where tools keep them, such as `.worktrees/fix`."""
    found = _WORKTREE.search(path) if "worktrees/" in path else None
    return path[: found.end()] if found else ""


def names_path(name: str, path: str) -> bool:
    """Whether `name`, as a person would write it, is `path` or a folder above it. Whole parts only."""
    return f"/{name.removeprefix('./').strip('/')}/".lower() in f"/{path}/".lower()


@lru_cache(maxsize=8192)
def family(path: str) -> str:
    """The language that a file belongs to, "docs", or "" for data and unknown files."""
    name = posixpath.basename(path).lower()[-100:]
    if found := _BY_NAME.fullmatch(name):
        return found.lastgroup or ""
    language = _BY_ENDING.get(name.rpartition(".")[2], "") if "." in name else ""
    return "" if language == "docs" and _FIXTURE.search(path) else language


def is_file_name(word: str) -> bool:
    """Whether a word of prose names a file, unlike `v1.2`, `Node.js` or `client.close`."""
    name = word.rpartition("/")[2]
    if "." not in name and not _BARE_NAMES.fullmatch(name):
        return False
    ending = name.rpartition(".")[2].lower()
    if "://" in word or "@" in name[1:] or _LIBRARIES.fullmatch(word):
        return False
    if ending[:1].isdigit() and _MANUAL_PAGE.search(word):
        return True
    if "/" in word.strip("./") and "." in name[1:] and ending.isalpha() and name.endswith(ending):
        return "." not in word.lstrip("./").partition("/")[0] or ending in _BY_ENDING or ending in _DATA_ENDINGS
    return bool(_BARE_NAMES.fullmatch(name)) or ("." in name and (ending in _BY_ENDING or ending in _DATA_ENDINGS))


def is_test(path: str) -> bool:
    return bool(_TEST_MARK.search(path) and _TEST.search(path))


@lru_cache(maxsize=8192)
def is_bystander(path: str) -> bool:
    """Logs, caches, build output, tracking files and the state of tools and agents, which no check reads."""
    return bool(_BYSTANDER.search(path.removeprefix(usual_worktree(path) + "/")))


def is_vendored(path: str) -> bool:
    """Whether a file belongs to an installed dependency."""
    return bool(re.search(r"(?:^|/)(?:node_modules|vendor|site-packages)/", path))


def stem(path: str) -> str:
    """What a file is about: `billing` for `tests/test_billing.py` and `src/Billing.test.ts` alike."""
    name = posixpath.basename(path.partition("::")[0].rstrip("/.")).lstrip(".").partition(".")[0]
    return re.sub(r"^[Tt]est_?(?=\w\w)|[_-](?:test|spec)s?$|(?<=[a-z])(?:Tests?|Spec)$", "", name).lower()
