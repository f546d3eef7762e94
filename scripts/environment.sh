# Sourced by the other scripts. Moves to the checkout, and defines `install EXTRAS`, which sets up .venv.
set -euo pipefail
cd "$(dirname "${BASH_SOURCE[0]}")/.."

install() {
    [ -x .venv/bin/pip ] || "${PYTHON:-python3}" -m venv .venv
    export PATH="$PWD/.venv/bin:$PATH"
    local stamp=".venv/installed$1-$(cat setup.cfg constraints.txt | cksum | cut -d' ' -f1)"
    if [ ! -e "$stamp" ]; then
        echo "Installing fol_nli$1 into .venv" >&2
        pip install --quiet --constraint constraints.txt --editable ".$1"
        touch "$stamp"
    fi
}
