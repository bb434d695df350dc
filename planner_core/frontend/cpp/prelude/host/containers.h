// The standard containers, for an operator's host code. Each keeps its items inside itself, in a store with no end. So
// a copy of its bytes is a copy of its items, and it needs no destructor. The destructors of its items are not run.

void* operator new(size_t, void* place) noexcept;

struct tileplan_Store {};
template <class T>
T* tileplan_items(const tileplan_Store& store);

namespace std {

template <class A, class B>
struct pair {
    using first_type = A;
    using second_type = B;
    constexpr pair() : first(), second() {}
    constexpr pair(const A& a, const B& b) : first(a), second(b) {}
    template <class C, class D>
        requires(__is_constructible(A, C &&) && __is_constructible(B, D &&))
    constexpr pair(C&& a, D&& b) : first(a), second(b) {}
    template <class C, class D>
        requires(__is_constructible(A, const C&) && __is_constructible(B, const D&))
    constexpr pair(const pair<C, D>& other) : first(other.first), second(other.second) {}
    bool operator==(const pair& other) const { return first == other.first && second == other.second; }
    bool operator<(const pair& other) const {
        return first < other.first || (!(other.first < first) && second < other.second);
    }
    A first;
    B second;
};
template <class A, class B>
constexpr pair<decay_t<A>, decay_t<B>> make_pair(A&& a, B&& b) {
    return {a, b};
}

template <class... T>
struct tuple {
    bool operator==(const tuple&) const { return true; }
    bool operator<(const tuple&) const { return false; }
    void tileplan_take(const tuple<>&) const {}
};
template <class Head, class... Tail>
struct tuple<Head, Tail...> {
    constexpr tuple() : head(), tail() {}
    constexpr tuple(const Head& first, const Tail&... rest) : head(first), tail(rest...) {}
    template <class... T>
        requires(sizeof...(T) == 1 + sizeof...(Tail))
    constexpr tuple(const tuple<T...>& other) : head(other.head), tail(other.tail) {}
    template <class Other>
    void tileplan_take(const Other& other) const {
        head = other.head;
        tail.tileplan_take(other.tail);
    }
    template <class... T>
    bool operator==(const tuple<T...>& other) const {
        return head == other.head && tail == other.tail;
    }
    template <class... T>
    bool operator<(const tuple<T...>& other) const {
        return head < other.head || (!(other.head < head) && tail < other.tail);
    }
    Head head;
    tuple<Tail...> tail;
};
template <class... T>
constexpr tuple<decay_t<T>...> make_tuple(T&&... parts) {
    return {parts...};
}
template <class... T>
struct tileplan_Tie : tuple<T&...> {
    template <class... Other>
    void operator=(const tuple<Other...>& other) const {
        this->tileplan_take(other);
    }
    template <class A, class B>
    void operator=(const pair<A, B>& other) const {
        this->tileplan_take(tuple<A, B>(other.first, other.second));
    }
};
template <class... T>
tileplan_Tie<T...> tie(T&... parts) {
    return {{parts...}};
}
constexpr struct {
    template <class T>
    void operator=(const T&) const {}
} ignore;

template <class T>
struct tuple_size;
template <class... T>
struct tuple_size<tuple<T...>> : integral_constant<size_t, sizeof...(T)> {};
template <class... T>
struct tuple_size<const tuple<T...>> : integral_constant<size_t, sizeof...(T)> {};
template <size_t I, class T>
struct tuple_element;
template <size_t I, class... T>
struct tuple_element<I, tuple<T...>> {
    using type = __type_pack_element<I, T...>;
};
template <size_t I, class... T>
struct tuple_element<I, const tuple<T...>> {
    using type = const __type_pack_element<I, T...>;
};
template <size_t I, class T>
constexpr decltype(auto) get(T&& all) {
    if constexpr (requires { all.first; }) {
        if constexpr (I == 0) {
            return (static_cast<T&&>(all).first);
        } else {
            return (static_cast<T&&>(all).second);
        }
    } else if constexpr (I == 0) {
        return (static_cast<T&&>(all).head);
    } else {
        return get<I - 1>(static_cast<T&&>(all).tail);
    }
}

template <class T>
struct reverse_iterator {
    auto& operator*() const { return *operator->(); }
    T operator->() const {
        T before = after;
        return --before;
    }
    reverse_iterator& operator++() {
        --after;
        return *this;
    }
    reverse_iterator operator++(int) { return {after--}; }
    reverse_iterator operator+(ptrdiff_t steps) const { return {after - steps}; }
    bool operator==(const reverse_iterator& other) const { return after == other.after; }
    T base() const { return after; }
    T after;
};

/// What a sequence with data() and size() can do.
#define TILEPLAN_SEQUENCE(T)                            \
    using value_type = T;                               \
    using size_type = size_t;                           \
    using iterator = T*;                                \
    using const_iterator = const T*;                    \
    constexpr bool empty() const {                      \
        return size() == 0;                             \
    }                                                   \
    constexpr T& operator[](size_t index) const {       \
        return data()[index];                           \
    }                                                   \
    constexpr T& at(size_t index) const {               \
        return data()[index];                           \
    }                                                   \
    constexpr T& front() const {                        \
        return *data();                                 \
    }                                                   \
    constexpr T& back() const {                         \
        return data()[size() - 1];                      \
    }                                                   \
    constexpr T* begin() const {                        \
        return data();                                  \
    }                                                   \
    constexpr T* end() const {                          \
        return data() + size();                         \
    }                                                   \
    constexpr T* cbegin() const {                       \
        return begin();                                 \
    }                                                   \
    constexpr T* cend() const {                         \
        return end();                                   \
    }                                                   \
    reverse_iterator<T*> rbegin() const {               \
        return {end()};                                 \
    }                                                   \
    reverse_iterator<T*> rend() const {                 \
        return {begin()};                               \
    }                                                   \
    bool operator==(const auto& other) const            \
        requires __is_same                              \
    (decltype(other), decltype(*this)) {                \
        bool isSame = size() == other.size();           \
        for (size_t i = 0; isSame && i < size(); ++i) { \
            isSame = data()[i] == other[i];             \
        }                                               \
        return isSame;                                  \
    }

template <class T, size_t N>
struct array {
    constexpr T* data() const { return const_cast<T*>(items); }
    constexpr size_t size() const { return N; }
    void fill(const T& value) {
        for (T& item : items) {
            item = value;
        }
    }
    TILEPLAN_SEQUENCE(T)
    T items[N];
};

template <class T>
concept tileplan_Iterator = !__is_integral(T) && requires(T at) { *at, ++at; };

template <class T>
struct vector : tileplan_Open {
    vector() {}
    explicit vector(size_t count) { resize(count); }
    vector(size_t count, const T& value) { resize(count, value); }
    vector(initializer_list<T> all) { assign(all.begin(), all.end()); }
    template <tileplan_Iterator At>
    vector(At first, At last) {
        assign(first, last);
    }

    T* data() const { return tileplan_items<T>(store_); }
    size_t size() const { return size_; }
    TILEPLAN_SEQUENCE(T)

    template <class... Arguments>
    T& emplace_back(Arguments&&... arguments) {
        return *new (data() + size_++) T(static_cast<Arguments&&>(arguments)...);
    }
    void push_back(const T& value) { new (data() + size_++) T(value); }
    void pop_back() { --size_; }
    void clear() { size_ = 0; }
    void reserve(size_t) {}
    void resize(size_t count) { resize(count, T()); }
    void resize(size_t count, const T& value) {
        while (size_ < count) {
            push_back(value);
        }
        size_ = count;
    }
    void assign(size_t count, const T& value) {
        clear();
        resize(count, value);
    }
    void assign(initializer_list<T> all) { assign(all.begin(), all.end()); }
    template <tileplan_Iterator At>
    void assign(At first, At last) {
        for (clear(); first != last; ++first) {
            emplace_back(*first);
        }
    }
    template <tileplan_Iterator At>
    T* insert(const T* before, At first, At last) {
        const size_t index = before - data();
        const vector added(first, last);
        const vector rest(data() + index, end());
        size_ = index;
        for (const T& item : added) {
            push_back(item);
        }
        for (const T& item : rest) {
            push_back(item);
        }
        return data() + index;
    }
    T* insert(const T* before, initializer_list<T> all) { return insert(before, all.begin(), all.end()); }
    T* insert(const T* before, const T& value) { return insert(before, 1, value); }
    T* insert(const T* before, size_t count, const T& value) {
        const vector added(count, value);
        return insert(before, added.begin(), added.end());
    }
    T* erase(const T* first, const T* last) {
        const size_t index = first - data();
        const vector rest(last, static_cast<const T*>(end()));
        size_ = index;
        insert(end(), rest.begin(), rest.end());
        return data() + index;
    }
    T* erase(const T* one) { return erase(one, one + 1); }
    void swap(vector& other) { std::swap(*this, other); }
    bool operator<(const vector& other) const {
        size_t i = 0;
        while (i < size_ && i < other.size_ && at(i) == other[i]) {
            ++i;
        }
        return i < other.size_ && (i == size_ || at(i) < other[i]);
    }

    tileplan_Store store_;
    size_t size_ = 0;
};

#define TILEPLAN_FUNCTOR(name, sign)                                             \
    template <class T = void>                                                    \
    struct name {                                                                \
        auto operator()(const T& a, const T& b) const { return a sign b; }       \
    };                                                                           \
    template <>                                                                  \
    struct name<void> {                                                          \
        auto operator()(const auto& a, const auto& b) const { return a sign b; } \
    }
TILEPLAN_FUNCTOR(less, <);
TILEPLAN_FUNCTOR(greater, >);
TILEPLAN_FUNCTOR(plus, +);
TILEPLAN_FUNCTOR(multiplies, *);

/// The order of a hash table, which is that in which the items came.
struct tileplan_Unordered {};

/// An item never moves, so references to it hold. Each is linked to the next in order.
template <class Key, class Item, class Less>
struct tileplan_Table : tileplan_Open {
    using key_type = Key;
    using value_type = Item;
    struct iterator {
        Item& operator*() const { return table->items_[at]; }
        Item* operator->() const { return &**this; }
        iterator& operator++() {
            at = table->next_[at];
            return *this;
        }
        iterator operator++(int) {
            const iterator before = *this;
            ++*this;
            return before;
        }
        iterator& operator--() {
            int before = table->first_;
            while (table->next_[before] != at) {
                before = table->next_[before];
            }
            at = before;
            return *this;
        }
        bool operator==(const iterator& other) const { return at == other.at; }
        const tileplan_Table* table;
        int at;
    };
    using const_iterator = iterator;

    tileplan_Table() {}
    tileplan_Table(initializer_list<Item> all) { insert(all.begin(), all.end()); }
    template <tileplan_Iterator At>
    tileplan_Table(At first, At last) {
        insert(first, last);
    }

    iterator begin() const { return {this, first_}; }
    iterator end() const { return {this, -1}; }
    iterator cbegin() const { return begin(); }
    iterator cend() const { return end(); }
    reverse_iterator<iterator> rbegin() const { return {end()}; }
    reverse_iterator<iterator> rend() const { return {begin()}; }
    size_t size() const { return size_; }
    bool empty() const { return size_ == 0; }
    void clear() { *this = {}; }

    iterator lower_bound(const Key& key) const { return {this, after(before(key))}; }
    iterator find(const Key& key) const {
        const int at = after(before(key));
        return {this, holds(at, key) ? at : -1};
    }
    size_t count(const Key& key) const { return find(key).at >= 0; }

    pair<iterator, bool> insert(const Item& item) {
        const int earlier = before(keyOf(item));
        const int later = after(earlier);
        if (holds(later, keyOf(item))) {
            return {{this, later}, false};
        }
        const int at = after(earlier) = items_.size();
        items_.push_back(item);
        next_.push_back(later);
        ++size_;
        return {{this, at}, true};
    }
    template <tileplan_Iterator At>
    void insert(At first, At last) {
        for (; first != last; ++first) {
            insert(*first);
        }
    }
    template <class... Arguments>
    pair<iterator, bool> emplace(Arguments&&... arguments) {
        return insert(Item(static_cast<Arguments&&>(arguments)...));
    }
    size_t erase(const Key& key) {
        int& link = after(before(key));
        if (!holds(link, key)) {
            return 0;
        }
        link = next_[link];
        --size_;
        return 1;
    }
    iterator erase(iterator one) {
        erase(keyOf(*one));
        return ++one;
    }

    static const Key& keyOf(const Item& item) {
        if constexpr (__is_same(Key, Item)) {
            return item;
        } else {
            return item.first;
        }
    }
    int& after(int at) const { return at < 0 ? const_cast<int&>(first_) : next_[at]; }
    /// The last item that comes before the key, or -1.
    int before(const Key& key) const {
        int last = -1;
        const Item* const items = items_.data();
        const int* const next = next_.data();
        for (int at = first_; at >= 0; at = next[at]) {
            if constexpr (__is_same(Less, tileplan_Unordered)) {
                if (keyOf(items[at]) == key) {
                    break;
                }
            } else if (!Less()(keyOf(items[at]), key)) {
                break;
            }
            last = at;
        }
        return last;
    }
    bool holds(int at, const Key& key) const {
        if constexpr (__is_same(Less, tileplan_Unordered)) {
            return at >= 0;
        } else {
            return at >= 0 && !Less()(key, keyOf(items_[at]));
        }
    }

    vector<Item> items_;
    vector<int> next_;
    int first_ = -1;
    size_t size_ = 0;
};

template <class Key, class Less = less<>>
struct set : tileplan_Table<Key, Key, Less> {
    using tileplan_Table<Key, Key, Less>::tileplan_Table;
};
template <class Key, class Mapped, class Less = less<>>
struct map : tileplan_Table<Key, pair<const Key, Mapped>, Less> {
    using mapped_type = Mapped;
    using tileplan_Table<Key, pair<const Key, Mapped>, Less>::tileplan_Table;
    Mapped& operator[](const Key& key) {
        const auto found = this->find(key);
        return (found.at >= 0 ? found : this->insert({key, Mapped()}).first)->second;
    }
    Mapped& at(const Key& key) const { return this->find(key)->second; }
};
template <class Key, class... Hash>
struct unordered_set : set<Key, tileplan_Unordered> {
    using set<Key, tileplan_Unordered>::set;
};
template <class Key, class Mapped, class... Hash>
struct unordered_map : map<Key, Mapped, tileplan_Unordered> {
    using map<Key, Mapped, tileplan_Unordered>::map;
};

}  // namespace std
