import { diagnose } from "../hub/doctor/doctor.ts";
import { atMost, type Command, EXIT, print } from "./command.ts";
import { showingProgress } from "./progress.ts";

export const doctor: Command = {
  name: "doctor",
  usage: "",
  summary: "Explain why Pi is or is not connected, and list the checkers and servers. Exits with 1 on an error.",
  async run(invocation) {
    atMost(0, invocation.positionals);
    const diagnosis = await showingProgress({ label: "Looking" }, diagnose(invocation.hub(), invocation.signal));
    print(invocation, diagnosis);
    return diagnosis.healthy ? EXIT.ok : EXIT.failed;
  },
};
