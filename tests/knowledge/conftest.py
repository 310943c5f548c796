import os

import pytest

from agent.knowledge import documents
from tests.knowledge.samples import write_model


@pytest.fixture(autouse=True)
def model_folder(clean_environment, tmp_path):
    """Where the embedding model is looked for. Until it is written, search is by keyword."""
    os.environ["GLASSLOOP_EMBEDDING_MODEL"] = str(tmp_path / "model")
    yield tmp_path / "model"
    for job in documents.jobs():
        documents.dismiss(job)


@pytest.fixture
def tiny_model(model_folder):
    write_model(model_folder)
