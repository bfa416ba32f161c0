# An event whose bots must be built, with the builds that can race done 20 times over.
cp -r /opt/built/* .
cat >cup.yaml <<YAML
table_size: 3
cycles: 1
rules: {target: 1}
limits: {start_ms: 120000, turn_ms: 30000}
bots: [make, generator, sample:greedy]
YAML
arena run cup.yaml | tee standings
grep -q '^Protection: Landlock' standings
arena export >records
test "$(grep -c '"faults": *\[\]' records)" = 3
test -z "$(arena logs greedy 2>&1 | grep -i sitecustomize)"

python - <<'PYTHON'
from pathlib import Path
from arena.sandbox.building import BuildLimits, run_build
from arena.sandbox.support import protection

def problem(script):
    with run_build({}, ("sh", "-ec", script), protection(), (), BuildLimits()) as build:
        return build.problem and f"{build.problem}: {build.output}"

for name in ("pipeline", "zombie"):
    script = Path(name, "build.sh").read_text()
    assert not (found := problem(f"for round in $(seq 20); do (\n{script}\n); done")), found
    print(f"{name}: built 20 times")

# A program that cannot be read makes a process that cannot be looked into.
hidden = "(umask 677; cp /bin/sleep nap); ./nap 5"
assert "cannot be looked into" in problem(hidden)
assert not problem(hidden.replace("677", "077").replace("nap 5", "nap 1"))
print("a live process cannot hide")
PYTHON
