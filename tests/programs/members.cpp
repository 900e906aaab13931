// Members of classes with bases, and calls with mangled names. It is never run.
namespace depot
{
struct Tag {};

struct Item : Tag {
    long id;
};

class Parcel : public Item
{
  public:
    static int made;
    int weight;
    int heavier(const Parcel &other) const;
    long identify() const;
};

__attribute__((noinline)) int Parcel::heavier(const Parcel &other) const
{
    return weight > other.weight;
}

__attribute__((noinline)) long Parcel::identify() const
{
    return id;
}
} // namespace depot

extern "C" int compare(depot::Parcel &&left, int depot::Parcel::*field)
{
    return left.heavier(left) + (field != nullptr);
}

int main()
{
    return 0;
}
