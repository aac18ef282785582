// Type-checks and lints the modules that tsconfig.json includes and does not exclude.
// Plain `tsc` would also report on an excluded module as soon as a checked one imports it.

import { spawnSync } from "node:child_process";
import ts from "typescript";

const { config, error } = ts.readConfigFile("tsconfig.json", ts.sys.readFile);
const { fileNames, options, errors } = ts.parseJsonConfigFileContent(config, ts.sys, process.cwd());
const program = ts.createProgram(fileNames, options);
const found = fileNames.flatMap((name) => ts.getPreEmitDiagnostics(program, program.getSourceFile(name)));
const faults = ts.sortAndDeduplicateDiagnostics([...(error ? [error] : []), ...errors, ...found]);
process.stderr.write(ts.formatDiagnostics(faults, ts.createCompilerHost(options)));
console.log(`Type-checked ${fileNames.length} files, with ${faults.length} errors.`);

const lint = spawnSync("node_modules/.bin/biome", ["lint", "--error-on-warnings", ...fileNames], { stdio: "inherit" });
process.exitCode = faults.length || lint.status !== 0 ? 1 : 0;
