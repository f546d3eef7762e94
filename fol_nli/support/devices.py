"""Which processor a model runs on."""

from dataset_builder.support.errors import InputError, look_up


def choose_device(name: str | None = None) -> str:
    """The device that was named, which must exist. By default it is CUDA if there is a GPU, or else the CPU."""
    import torch

    available = {"cpu": True, "cuda": torch.cuda.is_available(), "mps": torch.backends.mps.is_available()}
    if name is None:
        return "cuda" if available["cuda"] else "cpu"
    if not look_up(available, name, "device"):
        raise InputError(f"torch {torch.__version__} finds no {name} device on this machine. Use --device cpu.")
    return name
