import pytest

from ari_sandbox.model import ModelSandbox


@pytest.fixture
async def model(rig):
    """The model's stand-in, as an OpenAI-compatible endpoint that the rig is set to use."""
    sandbox = ModelSandbox(clock=rig.clock)
    await rig.enter(sandbox.serving())
    rig.set(
        model_provider="openai",
        model_url=sandbox.base_url("openai"),
        model_api_key=sandbox.api_key,
        model_name="stand-in",
        model_input_price=1,
        model_output_price=5,
    )
    return sandbox
