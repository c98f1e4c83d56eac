import type { ComponentChildren } from "preact";
import { useEffect, useRef, useState } from "preact/hooks";
import { Notice } from "./parts.tsx";

type OnFile = (file: File) => void;

export function FileButton(props: { onFile: OnFile; isPrimary?: boolean; children: string }) {
  const input = useRef<HTMLInputElement>(null);
  return (
    <>
      <button
        type="button"
        class={props.isPrimary ? "primary" : undefined}
        onClick={() => input.current?.click()}
      >
        {props.children}
      </button>
      <input
        ref={input}
        type="file"
        hidden
        onChange={({ currentTarget }) => {
          const [file] = currentTarget.files ?? [];
          if (file) props.onFile(file);
          // So that the same file can be chosen again once it is mended.
          currentTarget.value = "";
        }}
      />
    </>
  );
}

/** Takes a file that is dropped anywhere on the page. Of several, the first, and it offers each. */
export function DropAnywhere({
  onFile,
  children,
}: {
  onFile: OnFile;
  children: ComponentChildren;
}) {
  const [isOver, setIsOver] = useState(false);
  const [dropped, setDropped] = useState<File[]>([]);
  useEffect(() => {
    const follow = (event: DragEvent) => {
      if (!event.dataTransfer?.types.includes("Files")) return;
      event.preventDefault();
      const isLeaving = event.type === "dragleave" && !event.relatedTarget;
      setIsOver(event.type !== "drop" && !isLeaving);
      const files = [...event.dataTransfer.files];
      if (!files[0] || event.type !== "drop") return;
      setDropped(files);
      onFile(files[0]);
    };
    const listening = new AbortController();
    for (const type of ["dragover", "dragleave", "drop"] as const)
      addEventListener(type, follow, { signal: listening.signal });
    return () => listening.abort();
  }, [onFile]);
  return (
    <>
      {isOver && <div class="drop">{children}</div>}
      {dropped.length > 1 && (
        <Notice
          tone="warn"
          title={`${dropped.length} files were dropped, and one is read at a time.`}
        >
          <span class="row">
            {dropped.map((file) => (
              <button key={file} type="button" class="small" onClick={() => onFile(file)}>
                Read {file.name}
              </button>
            ))}
          </span>
        </Notice>
      )}
    </>
  );
}
