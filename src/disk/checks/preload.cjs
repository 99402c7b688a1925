// Has Jest and Vitest write their results where ccc-hook reads them. Node loads this at its start.
// @ts-check
"use strict";

const fs = require("node:fs");
const path = require("node:path");

/** @returns {string} The script that Node runs, with links followed. */
function script() {
  try {
    return fs.realpathSync(process.argv[1]).split(path.sep).join("/");
  } catch {
    return "";
  }
}

/**
 * @param {...string} names
 * @returns {boolean} Whether the command has one of these options.
 */
function has(...names) {
  return process.argv.some((word) => names.includes(word.split(/[=.]/)[0]));
}

/** @returns {string[]} What narrows the run to the tests that matter. */
function narrowing() {
  /** @type {string[]} */
  const titles = JSON.parse(process.env.CCC_ONLY_TESTS || "[]");
  if (titles.length === 0 || has("-t", "--testNamePattern")) return [];
  const patterns = titles.map((title) => title.replace(/[^\w\s]/g, "."));
  return [`--testNamePattern=${patterns.join("|")}`];
}

/** @returns {string[]} What the runner is to be given, if this is one. */
function options() {
  if (has("--outputFile", "--json", "--version", "--help", "list", "bench")) return [];
  const file = path.join(__dirname, `${process.pid}.json`);
  if (/\/jest(-cli)?\/bin\/jest\.js$/.test(script())) {
    return ["--json", `--outputFile=${file}`, ...narrowing()];
  }
  if (script().endsWith("/vitest/vitest.mjs")) {
    const usual = has("--reporter") ? [] : ["--reporter=default"];
    return [...usual, "--reporter=json", `--outputFile.json=${file}`, ...narrowing()];
  }
  return [];
}

const end = process.argv.indexOf("--");
process.argv.splice(end < 0 ? process.argv.length : end, 0, ...options());
