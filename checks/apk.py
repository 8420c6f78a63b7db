"""Runs the steps of the APK's build that need no Android SDK, up to the installing of its Python packages.

It needs Linux and micromamba, which fetches the app's version of Python in place of the one that the build
would compile.
"""

import os
import re
import subprocess
import sys
import tempfile
from pathlib import Path
from unittest import mock

PROJECT = Path(__file__).resolve().parents[1]


def setting(name):
    spec = (PROJECT / "phone_app/buildozer.spec").read_text("utf-8")
    return [part.strip() for part in re.search(rf"(?m)^{name} = (.*)", spec)[1].split(",")]


def install_packages(python, folder, requirements):
    """python-for-android's own code, less the compiler's settings. Returns what each architecture got."""
    import sh
    from pythonforandroid import build, graph, logger, recipe

    logger.logger.setLevel("ERROR")

    pins = dict(each.partition("==")[::2] for each in requirements)
    os.environ.update({f"VERSION_{name}": version for name, version in pins.items() if version})
    context = build.Context()
    context.setup_dirs(str(folder))
    context.ensure_dirs()
    context.set_archs(setting("android.archs"))
    context.ndk_api, context.hostpython, context.with_debug_symbols = (
        int(setting("android.ndk_api")[0]),
        python,
        True,
    )
    context.bootstrap = mock.Mock(**{"distribution.name": "anywheel"})
    context.recipe_build_order, modules, _ = graph.get_recipe_order_and_bootstrap(context, pins)
    context.python_recipe = recipe.Recipe.get_recipe("python3", context)
    host = type(recipe.Recipe.get_recipe("hostpython3", context))
    with (
        mock.patch.object(host, "pip", sh.Command(python).bake("-m", "pip")),
        mock.patch.object(recipe.CythonRecipe, "get_recipe_env", return_value={}),
    ):
        for arch in context.archs:
            build.run_pymodules_install(context, arch, sorted(modules), ignore_setup_py=True)
    return {arch.arch: Path(context.get_site_packages_dir(arch)) for arch in context.archs}


def check_packages(python, folder):
    requirements = setting("requirements")
    for arch, packages in install_packages(python, folder, requirements).items():
        got = {path.stem.replace("-", "==") for path in packages.glob("*.dist-info")}
        assert "charset_normalizer" in str(got) and got <= set(requirements), got
        assert not list(packages.rglob("*.so")), "This computer's machine code would go into the app"
        subprocess.run(
            [python, "-S", "-W", "error", "-c", "import filetype, requests"], cwd=packages, check=True
        )
        print(f"ok     {arch}: {len(got)} packages, as pinned, all pure Python")


def main():
    from portable.runtime import CACHE, fetch

    version = next(each for each in setting("requirements") if each.startswith("python3==")).partition("==")[
        2
    ]
    python = fetch(CACHE / f"python-{version}", f"python={version}") / "bin/python"
    script = '. scripts/setup.sh; . scripts/apk_tools.sh; use_jdk; javac -version; use_apk_tools "$2/tools"; '
    script += 'buildozer --version; python -m checks.apk "$1" "$2/build"'
    with tempfile.TemporaryDirectory() as folder:
        return subprocess.run(["sh", "-euc", script, "sh", python, folder], cwd=PROJECT).returncode


if __name__ == "__main__":
    sys.exit(check_packages(*sys.argv[1:]) if sys.argv[1:] else main())
