// The child that works out refactorings from syntax trees.
import { connectToParent } from "../../protocol/child.ts";
import { serve } from "../../protocol/rpc.ts";
import { SYNTAX_HANDLERS } from "./backend.ts";

const connection = connectToParent();
serve(connection, SYNTAX_HANDLERS);
connection.listen();
