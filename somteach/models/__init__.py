"""The networks that somteach knows. Each is a folder, and a line in MODELS.

A folder has the model's rule.py, and declares its stages and the Model in its __init__.py.
model.py and stage.py say what can be declared; shared/ has the stages that several models are made
of. A picture.py, if there is one, is found by the catalog of pictures.
"""

from somteach.models import (
    art1,
    batch,
    competitive,
    counterpropagation,
    growing_gas,
    hamming,
    lvq,
    maxnet,
    mexican_hat,
    neural_gas,
    pca,
    som,
)

MODELS = {
    model.name: model
    for model in (
        som.MODEL,
        competitive.MODEL,
        batch.MODEL,
        *lvq.MODELS,
        *pca.MODELS,
        art1.MODEL,
        neural_gas.MODEL,
        growing_gas.MODEL,
        maxnet.MODEL,
        mexican_hat.MODEL,
        hamming.MODEL,
        counterpropagation.MODEL,
    )
}
