import numpy as np
import pytest

from support import mini
from zdice import advise, odds

gymnasium = pytest.importorskip("gymnasium")
pytest.importorskip("zdice.gym")
pytestmark = pytest.mark.peer


@pytest.mark.parametrize("name", ["ZombieDiceTurn-v0", "ZombieDiceGame-v0"])
@pytest.mark.parametrize("rules", ["base", mini("base-bus", target=3)], ids=str)
@pytest.mark.filterwarnings("error::UserWarning")
def test_it_passes_gymnasiums_check(name, rules):
    from gymnasium.utils.env_checker import check_env

    check_env(gymnasium.make(name, rules=rules).unwrapped)


def episodes(env, count):
    """Of a player who tosses a coin: each one's reward, and the sum of its regrets."""
    env.action_space.seed(1)
    for seed in range(count):
        (_, info), over, regrets = env.reset(seed=seed), False, 0
        while not over:
            _, reward, over, _, info = env.step(env.action_space.sample(info["action_mask"]))
            regrets += info["regret"]
        yield reward, regrets


@pytest.mark.parametrize(("name", "best"), [("ZombieDiceTurn-v0", None), ("ZombieDiceGame-v0", 0.5)])
@pytest.mark.large
def test_rewards_and_regrets_add_up_to_the_best_value(name, best):
    rules = mini("base", target=3)
    totals = np.sum(list(episodes(gymnasium.make(name, rules=rules), 1500)), axis=1)
    assert totals.mean() == pytest.approx(best or odds("optimal", rules).mean, abs=4 * totals.std() / 1500**0.5)


def test_the_regret_is_what_advice_says():
    env = gymnasium.make("ZombieDiceTurn-v0")
    env.reset(seed=3)
    here = env.step(0)[-1]["position"]  # the first roll is compulsory
    advice = advise(here)
    assert env.step(0)[-1]["regret"] == pytest.approx(advice.actions[advice.best].value - here.brains)
