import { createRoot } from "react-dom/client";
import { foyer } from "../kit/foyer.ts";
import { Board } from "./board.tsx";
import "./board.css";
import { words } from "./words.ts";

void foyer.ready.then(() => {
  document.title = words().board;
  createRoot(document.querySelector("main") as HTMLElement).render(<Board />);
});
