import { FoyerError } from "../../../client/client.ts";
import { fieldProblem } from "../../kit/form.tsx";

/** For a `catch`: a refusal that names no field is shown beside this one. */
export function beside(field: string): (error: unknown) => never {
  return (error) => {
    const isLoose =
      error instanceof FoyerError && error.status === 400 && Object.keys(error.fields).length === 0;
    throw isLoose ? fieldProblem(field, error.message) : error;
  };
}
