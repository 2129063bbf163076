// Runs the project's compiler once through its API, and prints the `Compilation` as JSON.
import { errorMessage } from "../../../platform/text.ts";
import { compileWithClassicApi } from "./classic-api.ts";
import type { CompileRequest } from "./compilation.ts";
import { compileWithNativeApi } from "./native-api.ts";

async function main(request: CompileRequest): Promise<void> {
  const compilation = request.native ? await compileWithNativeApi(request) : compileWithClassicApi(request);
  process.stdout.write(JSON.stringify(compilation));
}

main(JSON.parse(process.argv[2] ?? "")).catch((error: unknown) => {
  console.error(errorMessage(error));
  process.exit(1);
});
