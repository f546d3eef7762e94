# Sourced by the other scripts. Moves to the checkout, and defines `install EXTRAS`, which sets up .venv.
set -euo pipefail
cd "$(dirname "${BASH_SOURCE[0]}")/.."
EVERY_EXTRA="[models,llm,dev]"

is_suitable() {
    "$1" -c 'import sys, ensurepip; sys.exit(sys.version_info < (3, 11))' 2>/dev/null
}

find_python() {
    local name candidate
    for name in ${PYTHON:+"$PYTHON"} $([ -n "${PYTHON:-}" ] || echo python3 python3.1{1,2,3,4} python); do
        while read -r candidate; do
            is_suitable "$candidate" && echo "$candidate" && return
        done < <(type -aP "$name")
    done
    echo "fol_nli needs Python 3.11 or later with its venv module, and ${PYTHON:-no python on PATH} is ${PYTHON:+not }that." \
        "Install one, or name it: PYTHON=/path/to/python3.12 $0" >&2
    return 1
}

install() {
    if ! { [ -x .venv/bin/pip ] && is_suitable .venv/bin/python; }; then
        local python
        python=$(find_python)
        "$python" -m venv --clear .venv
    fi
    export PATH="$PWD/.venv/bin:$PATH"
    local stamp=".venv/installed$1-$(cat setup.cfg constraints.txt | cksum | cut -d' ' -f1)"
    if [ ! -e "$stamp" ]; then
        echo "Installing fol_nli$1 into .venv" >&2
        # The pip that comes with Python 3.11 takes minutes longer to choose the packages.
        pip install --quiet --constraint constraints.txt --upgrade pip
        pip install --quiet --constraint constraints.txt --editable ".$1"
        touch "$stamp"
    fi
}
