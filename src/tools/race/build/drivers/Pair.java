package javafx.util;

/** The class of this name that LeetCode provides. A map entry has the same methods and equality. */
public class Pair<K, V> extends java.util.AbstractMap.SimpleImmutableEntry<K, V> {
    public Pair(K key, V value) {
        super(key, value);
    }
}
