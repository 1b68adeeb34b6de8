import lanewise as lw

x = lw.random_uniform(1_000_000, seed=1, dtype=lw.float32)  # on LANEWISE_BACKEND, else the best
y = lw.cumulative_sum(lw.where(x * x > 0.25, x * x, 0))  # nothing runs yet
print(f"{y[-1]:.0f} from {lw.counters()['launches']} launches on {y.device}")
