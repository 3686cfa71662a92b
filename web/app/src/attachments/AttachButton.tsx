import { Camera, File, Images, Paperclip } from "lucide-react";
import { memo, useRef } from "react";
import { IconButton } from "../ui/IconButton";
import { Menu } from "../ui/Menu";
import { attach } from "./attach";

const touchScreen = matchMedia("(pointer: coarse)");

/** A phone offers its camera and its gallery only to a field that asks for them. */
const PHONE_SOURCES = [
  { id: "camera", label: "Take a photo", icon: Camera, accept: "image/*", capture: "environment" },
  { id: "photos", label: "Photos", icon: Images, accept: "image/*" },
  { id: "files", label: "Files", icon: File },
];

export const AttachButton = memo(function AttachButton({ threadId }: { threadId: string }) {
  const field = useRef<HTMLInputElement>(null);

  function choose({ accept = "", capture }: { accept?: string; capture?: string }): void {
    field.current?.setAttribute("accept", accept);
    if (capture) field.current?.setAttribute("capture", capture);
    else field.current?.removeAttribute("capture");
    field.current?.click();
  }

  return (
    <>
      {touchScreen.matches ? (
        <Menu
          label="Attach"
          items={PHONE_SOURCES.map((source) => ({ ...source, onSelect: () => choose(source) }))}
          trigger={(props) => <IconButton label="Attach files" icon={Paperclip} {...props} />}
        />
      ) : (
        <IconButton label="Attach files" icon={Paperclip} onClick={() => choose({})} />
      )}
      <input
        ref={field}
        type="file"
        multiple
        hidden
        onChange={({ target }) => {
          attach(threadId, [...(target.files ?? [])]);
          // Or choosing the same file again would be no change.
          target.value = "";
        }}
      />
    </>
  );
});
