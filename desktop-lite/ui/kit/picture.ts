import { useQuery } from "@tanstack/react-query";
import { useEffect, useId, useState } from "react";
import { type Input, useClient } from "../../client/hooks.ts";

/** An address for a picture that the gateway has, which an `img` cannot ask for without the token. No `type`, no request. */
export function usePicture(
  file: Input<"downloadFile">,
  type: string | undefined,
): { url: string | undefined; error: Error | null } {
  const client = useClient();
  const { data, error } = useQuery({
    // Not shared, since the same path may have another picture in it later.
    queryKey: ["picture", useId(), file],
    gcTime: 0,
    queryFn: async ({ signal }) =>
      (await client.download("downloadFile", file, signal)).slice(0, undefined, type),
    enabled: type !== undefined,
    refetchOnReconnect: false,
  });
  return { url: useObjectUrl(data), error };
}

export function useObjectUrl(content: Blob | undefined): string | undefined {
  const [url, setUrl] = useState<string>();
  useEffect(() => {
    const made = content && URL.createObjectURL(content);
    setUrl(made);
    return () => void (made && URL.revokeObjectURL(made));
  }, [content]);
  return url;
}
