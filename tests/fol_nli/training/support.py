from fol_nli.training.trainer import make_trainer


def train_and_record(run, folder, **arguments):
    """The trained model, and the rows of each batch that the Trainer drew."""
    trainer = make_trainer(run, folder, save_strategy="no", **arguments)
    batches, fetch = [], trainer.train_dataset.__getitems__
    trainer.train_dataset.__getitems__ = lambda rows: batches.append(list(rows)) or fetch(rows)
    trainer.train()
    return trainer, batches
