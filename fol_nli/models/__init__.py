"""Both papers' models as `transformers` classes. Importing this registers them with the Auto classes.

Read configuration_siamese.py, modeling_siamese.py and encoders.py, in that order. layers.py has the layers that join
two vectors. trees.py finds the brackets for a tree model, for a whole batch at once. It takes "all not cats love some
dogs" through these rounds, each of which is one step of the model:

    all (not cats) love some dogs
    (all (not cats)) love (some dogs)
    (all (not cats)) (love (some dogs))
    ((all (not cats)) (love (some dogs)))

All these modules but vectors.py are saved beside a checkpoint, so they import only their siblings, as remote code must.
The baselines have copies too, and a run that fine-tunes a baseline is known by a hash of its files. So after any edit
here, a user's earlier run of that kind no longer counts as the same run.
"""

from fol_nli.support.extras import require_models_extra

require_models_extra("torch", "transformers")

from transformers import AutoConfig, AutoModel, AutoModelForSequenceClassification, AutoTokenizer  # noqa: E402

from .configuration_siamese import SiameseConfig  # noqa: E402
from .encoders import Encoded, Encoder, Sentences  # noqa: E402
from .modeling_siamese import SiameseForSequenceClassification, SiameseModel  # noqa: E402
from .tokenization_siamese import SiameseTokenizer  # noqa: E402

__all__ = [
    "Encoded",
    "Encoder",
    "Sentences",
    "SiameseConfig",
    "SiameseForSequenceClassification",
    "SiameseModel",
    "SiameseTokenizer",
]

AutoConfig.register(SiameseConfig.model_type, SiameseConfig)
AutoTokenizer.register(SiameseConfig, SiameseTokenizer)
AutoModel.register(SiameseConfig, SiameseModel)
AutoModelForSequenceClassification.register(SiameseConfig, SiameseForSequenceClassification)

# With these, `save_pretrained` copies the code, so that the folder also loads where this package is absent.
SiameseConfig.register_for_auto_class("AutoConfig")
SiameseTokenizer.register_for_auto_class("AutoTokenizer")
SiameseModel.register_for_auto_class("AutoModel")
SiameseForSequenceClassification.register_for_auto_class("AutoModelForSequenceClassification")
