"""Teaches SmolLM2 to choose elements, by SFT and then DPO, and scores it on the ranker's cases.

uv sync --extra train
python -m benchmarks.browser_training --forms 30 --export FOLDER
python -m benchmarks.browser_policy --export FOLDER
python -m benchmarks.browser_language_model FOLDER
"""

import json
import random
import time
from collections import Counter, defaultdict
from pathlib import Path
from tempfile import TemporaryDirectory

import click
import torch
from datasets import Dataset
from peft import LoraConfig
from transformers import AutoModelForCausalLM, AutoTokenizer, set_seed
from trl import DPOConfig, DPOTrainer, SFTConfig, SFTTrainer

from automation.browser.learning.episodes import NONE, answers_in

MODEL = "HuggingFaceTB/SmolLM2-135M-Instruct"
ROWS = ("All three", "Absent, all three")
BATCH = 8


def sample(records, count):
    return random.Random(0).sample(records, min(count, len(records)))


def read(path):
    return [json.loads(line) for line in path.read_text().splitlines()]


def answers(model, tokenizer, cases):
    """Greedy, and held to the page's labels or "none", so that even the base model can answer."""
    prompts = tokenizer.apply_chat_template(
        [case["prompt"] for case in cases],
        add_generation_prompt=True,
        padding=True,
        return_tensors="pt",
        return_dict=True,
    )
    start, end = prompts["input_ids"].shape[1], tokenizer.eos_token_id
    allowed = [
        [[*tokenizer.encode(each), end] for each in answers_in(case["prompt"])] for case in cases
    ]

    def following(row, tokens):
        said = tokens[start:].tolist()
        rests = (each[len(said) :] for each in allowed[row] if each[: len(said)] == said)
        return [rest[0] for rest in rests if rest] or [end]

    replies = model.generate(
        **prompts, max_new_tokens=20, do_sample=False, prefix_allowed_tokens_fn=following
    )
    return tokenizer.batch_decode(replies[:, start:], skip_special_tokens=True)


def outcomes(model, tokenizer, cases):
    model.eval()
    for first in range(0, len(cases), BATCH):
        batch = cases[first : first + BATCH]
        for case, answer in zip(batch, answers(model, tokenizer, batch), strict=True):
            is_right = answer == case["completion"][0]["content"]
            yield "abstained" if answer == NONE else "right" if is_right else "wrong"


def report(name, cases, results):
    tallies = defaultdict(Counter)
    for case, outcome in zip(cases, results, strict=True):
        tallies[case["row"]][outcome] += 1
    for row, tally in tallies.items():
        counts = ", ".join(f"{tally[each]} {each}" for each in ("right", "abstained", "wrong"))
        print(f"{name:7} {row:18} {counts} ({time.process_time() / 60:.1f} CPU min)", flush=True)


def taught(trainer, config, model, tokenizer, records, **options):
    # Adapting only the upper half spares half of the backward pass.
    layers = list(range(model.config.num_hidden_layers // 2, model.config.num_hidden_layers))
    modules = ["q_proj", "k_proj", "v_proj", "o_proj", "down_proj"]
    adapter = LoraConfig(r=16, lora_alpha=32, target_modules=modules, layers_to_transform=layers)
    with TemporaryDirectory() as folder:
        quiet = {"report_to": "none", "save_strategy": "no", "disable_tqdm": True}
        lean = {
            "use_cpu": True,
            "bf16": model.dtype == torch.bfloat16,
            "gradient_checkpointing": False,
        }
        arguments = config(folder, num_train_epochs=1, warmup_steps=4, **quiet | lean | options)
        training = trainer(
            model,
            args=arguments,
            train_dataset=Dataset.from_list(records),
            processing_class=tokenizer,
            peft_config=adapter,
        )
        training.train()
    return training.model


@click.command()
@click.argument("folder", type=click.Path(exists=True, file_okay=False, path_type=Path))
@click.option("--examples", default=1000, show_default=True, help="For SFT.")
@click.option("--pairs", default=240, show_default=True, help="For DPO.")
@click.option("--cases", "count", default=80, show_default=True, help="Of each kind.")
@click.option("--bf16", is_flag=True, help="Several times faster on a processor that has it.")
def main(folder, examples, pairs, count, bf16):
    torch.set_num_threads(1)
    set_seed(0)
    listed = read(folder / "cases.jsonl")
    cases = [each for row in ROWS for each in sample([c for c in listed if c["row"] == row], count)]
    report("Ranker", cases, [case["ranker"] for case in cases])
    tokenizer = AutoTokenizer.from_pretrained(MODEL, padding_side="left")
    model = AutoModelForCausalLM.from_pretrained(MODEL, dtype="bfloat16" if bf16 else "float32")
    report("Base", cases, outcomes(model, tokenizer, cases))
    for name, trainer, config, records, rate in (
        ("SFT", SFTTrainer, SFTConfig, sample(read(folder / "sft.jsonl"), examples), 1e-3),
        ("DPO", DPOTrainer, DPOConfig, sample(read(folder / "dpo.jsonl"), pairs), 5e-5),
    ):
        options = {"learning_rate": rate, "per_device_train_batch_size": BATCH // 2}
        model = taught(trainer, config, model, tokenizer, records, **options)
        report(name, cases, outcomes(model, tokenizer, cases))
        # Merged, the SFT model is the reference that DPO keeps near to.
        model = model.merge_and_unload()


if __name__ == "__main__":
    main()
