"""`gridtui check`: what it prints and saves, and what one bad file costs."""

import csv
import json
import os
import sys
from pathlib import Path

import pytest

from tests.support.runs import cli
from tests.support.scripts import GARBLES, LAKE, RIGHT, checked, codes_of, script
from tests.support.terminal import Terminal

NO_MINUS_Q = "Q[s, a] += alpha * (r + gamma * Q[s2].max())"


def check(*arguments):
    return cli("check", *arguments, "--python", sys.executable)


def test_json_and_csv_have_each_file_in_the_order_given(cases):
    script(name="=right.py")
    script(NO_MINUS_Q, name="wrong.py")
    script(RIGHT + "\n1 / (episode - 3)", name="crash.py")
    files = "wrong.py", "=right.py", "crash.py", "wrong-sign.py"
    result = check(*files, "--json", "--out", "marks.csv")
    wrong, right, crash, learner = json.loads(result.stdout)
    assert result.exit_code == 1
    assert [one["file"] for one in (wrong, right, crash, learner)] == list(files)
    assert [right[key] for key in ("verdict", "rule", "alpha", "gamma", "findings")] == [
        *("ok", "q-learning", 0.5, 0.9, [])
    ]
    assert right["summary"] == "Q-learning, α 0.5, γ 0.9, exploring 20% of the time."
    assert crash["verdict"] == "failed" and "line 20: ZeroDivisionError" in crash["summary"]
    assert wrong["findings"][0]["code"] == learner["findings"][0]["code"] == "wrong-weights"

    rows = list(csv.DictReader(Path("marks.csv").read_text("ascii").splitlines()))
    assert [row["file"] for row in rows] == ["wrong.py", "'=right.py", "crash.py", "wrong-sign.py"]
    assert [row["verdict"] for row in rows] == ["mistaken", "ok", "failed", "mistaken"]


def test_the_report_has_the_line_and_a_command_that_opens_that_very_moment(folder):
    printed = check(script(NO_MINUS_Q)).stdout  # it seeds nothing
    assert f"  19  {NO_MINUS_Q}" in printed
    got = printed.partition("  got ")[2].partition("\n")[0].rpartition(" = ")[2]
    _, *command = printed.partition("To see it: ")[2].partition("\n")[0].split()
    with Terminal(*command) as terminal:
        terminal.wait_for("Mistake: its sum is")
        assert terminal.count("Step") == int(command[-1]) and f"= {got} " in terminal.text


def test_another_rule_than_the_one_asked_for_is_a_finding(folder):
    assert codes_of(checked(script(), intended="sarsa")) == ["other-rule"]
    assert check("mine.py", "--as", "Q-Learning").exit_code == 0


def test_a_script_that_cannot_be_followed_costs_only_its_own_row(folder):
    result = check(script(before=GARBLES, name="odd.py"), script(), "--json")
    odd, right = json.loads(result.stdout)
    assert (odd["verdict"], right["verdict"]) == ("failed", "ok")
    assert "could not follow it" in odd["summary"]


def test_monte_carlo_that_is_stopped_in_a_long_episode_has_not_failed(folder):
    walk = """
        for episode in range(99):
            s, _ = env.reset()
            steps, total = [], 0
            for _ in range(7000):
                a = np.random.choice([0, 3])
                s2, r, *_ = env.step(a)
                steps.append((s, a, r))
                s = s2
            for s, a, r in reversed(steps):
                total = r + gamma * total
                Q[s, a] += alpha * (total - Q[s, a])
        """
    found = checked(script(world='"CliffWalking-v1"', episodes=0, after=walk), steps=13_000)
    assert found.verdict != "failed" and found.steps == 19_999


def monte_carlo(order="reversed", total="r + gamma * G", **making):
    update = f"""
        moves.append((s, a, r))
        if ended or cut:
            G, first = 0, {{}}
            for t, (s, a, _) in enumerate(moves):
                first.setdefault((s, a), t)
            for t, (s, a, r) in {order}(list(enumerate(moves))):
                G = {total}
                if first[s, a] == t:
                    returns.setdefault((s, a), []).append(G)
                    Q[s, a] = np.mean(returns[s, a])
            moves = []
        """
    before = "moves, returns = [], {}\n" + making.pop("before", "")
    return script(update, before=before, **{"episodes": 100, **making})


@pytest.mark.parametrize(
    ("making", "says"),
    [({"order": "iter"}, "before a move"), ({"total": "G + gamma * r"}, "just once")],
)
def test_a_return_that_is_summed_wrongly_is_named(folder, making, says):
    (finding,) = checked(monte_carlo(**making)).findings
    assert finding.code == "wrong-weights" and says in finding.message
    assert finding.fix.startswith("G = reward + gamma * G")


def test_round_returns_are_not_taken_for_rounding_nor_indices_for_values(folder):
    assert not checked(monte_carlo("iter", world=LAKE, episodes=600)).findings
    found = checked(monte_carlo(world=LAKE, episodes=1500, before="gamma = 1"))
    assert (found.verdict, found.rule) == ("ok", "mc") and "several" not in str(found.remarks)


def test_monte_carlo_is_not_blamed_for_waiting_out_its_first_episode(folder):
    stays = "choose = lambda s: 3"
    found = checked(monte_carlo(world='"CliffWalking-v1"', before=stays), steps=1000)
    assert not found.findings and "10,000 steps into one episode" in found.summary


def test_sarsa_that_repeats_one_move_is_not_taken_for_q_learning_with_a_mask(folder):
    update = "Q[s, a] += alpha * (r + gamma * Q[s2, pick(s2)] - Q[s, a])"
    before = "pick, choose = choose, lambda s: 0"
    found = checked(script(update, '"CliffWalking-v1"', before=before), steps=3000)
    assert codes_of(found) == ["resampled-action"]


def test_a_falling_epsilon_that_is_compared_the_wrong_way_round_is_remarked_on(folder):
    flipped = """
        def choose(s):
            return env.action_space.sample() if np.random.rand() > epsilon else Q[s].argmax()
        """
    found = checked(script(RIGHT + "\nepsilon *= 0.9995", episodes=60, before=flipped))
    assert "wrong way round" in found.remarks[0]


def test_a_script_that_hangs_is_told_where(folder):
    Path("stuck.py").write_text("x = 0\nwhile x < 1: pass")
    found = checked("stuck.py", timeout=1.5)
    assert found.verdict == "failed" and found.summary.startswith("It hung at line 2")


@pytest.mark.parametrize(
    ("text", "says"),
    [
        (" \n", "It is empty"),
        (
            "import argparse\np = argparse.ArgumentParser()\np.add_argument('n')\np.parse_args()",
            "required: n",
        ),
        ("print('hello')", "never steps a Gym or Gymnasium environment"),
        ("def oops(:", "line 1: SyntaxError"),
        ("\n\nimport nothing_of_the_kind", "line 3: ModuleNotFoundError"),
        ("hoard = bytearray(8 * 2**30)", "limit of memory"),
        ("import os, signal\nos.kill(os.getpid(), signal.SIGSEGV)", "its process was ended"),
        ("n = int(input('Episodes? '))", "input() gets an empty line"),
        ("import gymnasium as g\ne = g.make('CartPole-v1')\ne.reset()\ne.step(0)", "continuous"),
        ("import gymnasium as g\ne = g.make('FrozenLake-v1')\ne.reset()\ne.step(0)", "no table"),
        ("def learn(memory, settings, move, rng):\n    move.oops", "line 2: AttributeError"),
    ],
    ids=range(11),
)
def test_a_file_that_cannot_be_checked_is_told_why(folder, text, says):
    Path("mine.py").write_text(text)
    found = checked("mine.py")
    assert found.verdict == "failed" and says in found.summary


def test_a_script_reads_its_own_files_and_writes_none_of_them(folder):
    before = "import helper\nalpha = float(open('alpha.txt').read()) * helper.ONE"
    script(before=before, after="open('alpha.txt', 'w').write('lost')", name="class/mine.py")
    Path("class/alpha.txt").write_text("0.25")
    Path("class/helper.py").write_text("ONE = 1\nopen(__file__ + '.log', 'w')")
    assert checked("class/mine.py").alpha == 0.25
    assert Path("class/alpha.txt").read_text() == "0.25"
    assert sorted(path.name for path in folder.rglob("*.*")) == [
        "alpha.txt",
        "helper.py",
        "mine.py",
    ]


def test_windows_pauses_and_prompts_hold_nothing_up(folder):
    show = "import time\ntime.sleep(9)\ninput('Press Enter')\nbreakpoint()\nenv.render()"
    name = script(world=LAKE + ', render_mode="human"', episodes=300, after=show)
    Path(name).write_bytes(b"\xef\xbb\xbf" + Path(name).read_bytes().replace(b"\n", b"\r\n"))
    assert checked(name, timeout=8).verdict == "ok"


def test_of_several_tables_a_mistaken_one_comes_first_and_any_can_be_named(folder):
    second = "other[s, a] += alpha * (r + gamma * other[s2].argmax() - other[s, a])"
    script(f"{RIGHT}\n{second}\nN[s, a] += 1", before="other, N = Q.copy(), Q.copy()")
    found = checked("mine.py")
    assert (found.tables, codes_of(found)) == (("other",), ["wrong-future"])
    assert "--table" in found.remarks[0]
    assert checked("mine.py", table="Q").verdict == "ok"
    assert "one of Q, other, N" in checked("mine.py", table="q").summary


def test_a_script_that_goes_on_for_ever_is_judged_on_its_first_steps(folder):
    found = checked(script(episodes=10**12), steps=700)
    assert (found.verdict, found.steps) == ("ok", 700)
    assert "--steps" in found.remarks[-1]


@pytest.mark.parametrize(
    ("before", "update"),
    [
        (
            "Q += 1",
            "if ended:\n    Q[s2] = 0\nQ[s, a] += alpha * (r + gamma * Q[s2].max() - Q[s, a])",
        ),
        ("Q[np.arange(16), [1, 2, 1, 0, 1, 0, 1, 0, 2, 1, 1, 0, 0, 2, 2, 0]] = 1", "pass"),
    ],
    ids=["zeroes an end as it gets there", "only tests a policy"],
)
def test_unusual_but_right_scripts_are_not_accused(folder, before, update):
    found = checked(script(update, LAKE, 200, before))
    assert found.verdict in ("ok", "unrecognised")


@pytest.mark.parametrize(
    ("arguments", "says"),
    [
        ("check lost.py", "lost.py: there is no such file"),
        ("check own-loop.py --as sarsaa", "did you mean sarsa?"),
        ("check own-loop.py --out marks.txt", "must end in .csv"),
        ("check own-loop.py --python nowhere", "--python nowhere is not a program"),
        ("check own-loop.py --timeout 0", "--timeout must be"),
        ("check own-loop.py --kiosk", "No such option"),
        ("run own-loop.py --kiosk", "No such option"),
        ("--kiosk run own-loop.py", "unexpected extra argument"),
        ("run own-loop.py", "use gridtui check own-loop.py"),
        ("run plain-q.py", "--algo plain-q.py"),
        ("own-loop.py", "gridtui run own-loop.py"),
    ],
)
def test_bad_input_names_the_cause_and_the_fix(cases, arguments, says):
    result = cli(*arguments.split())
    assert result.exit_code == 2 and says in result.stderr


def test_a_folder_has_a_row_for_each_program_and_notebook_but_none_for_a_part(folder):
    script(
        before="import helper, sys\nalpha = float(sys.argv[1])",
        name=os.fsdecode(b"class/Ren\xe9.py"),
    )
    Path("class/helper.py").write_text("")
    Path("class/work.ipynb").write_text("{}")
    result = cli("check", "class", "--json", "--out", "marks.csv", "--", "0.125")
    program, notebook = json.loads(result.stdout)
    assert (program["file"], program["alpha"]) == ("class/Ren\ufffd.py", 0.125)
    assert notebook["verdict"] == "failed" and "nbconvert" in notebook["summary"]


TRAIN = """
def train(is_sarsa):
    Q = np.zeros((48, 4))
    pick = lambda s: np.random.randint(4) if np.random.rand() < 0.3 else Q[s].argmax()
    for _ in range(15):
        s, over = env.reset()[0], False
        a = pick(s)
        while not over:
            s2, r, ended, cut, _ = env.step(a)
            a2, over = pick(s2), ended or cut
            Q[s, a] += 0.5 * (r + 0.9 * (Q[s2, a2] if is_sarsa else Q[s2].max()) - Q[s, a])
            s, a = s2, a2
    return Q
first, second = train(False), train(True)
"""


def test_of_two_runs_of_one_function_either_can_be_asked_for(folder):
    script(episodes=0, after=TRAIN)
    assert checked("mine.py", intended="sarsa").verdict == "ok"
    assert checked("mine.py", table="first").rule == "q-learning"


@pytest.mark.parametrize(
    ("making", "says"),
    [
        ({"update": RIGHT + "\nif ended or cut:\n    Q = 0 * Q"}, "afresh for every episode"),
        ({"before": "alpha = 1.5"}, "α is above 1"),
        ({"world": LAKE + ", desc=['SH', 'HG']"}, "None can be reached"),
        ({"world": LAKE + ", max_episode_steps=5"}, "nearest is 6 steps away"),
        ({"world": LAKE, "update": RIGHT + "\nended = False"}, "went on stepping"),
        (
            {"after": "env = gym.make('CliffWalking-v1')\nenv.reset()\nwhile True: env.step(3)"},
            "into one episode",
        ),
    ],
    ids=range(6),
)
def test_the_real_cause_is_given_where_more_training_would_not_help(folder, making, says):
    printed = check(script(**making), "--steps", 7000).stdout
    assert says in printed and "Train for longer" not in printed
