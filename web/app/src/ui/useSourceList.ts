import type { SourceList } from "@sidelight/client";
import { describeError } from "../api";
import type { Load } from "./useLoad";
import { useStore } from "./useStore";

export function useSourceList<T>(list: SourceList<T>): Load<T> {
  const { value, error } = useStore(list);
  return { value, problem: error === undefined ? undefined : describeError(error), reload: () => void list.refresh() };
}
